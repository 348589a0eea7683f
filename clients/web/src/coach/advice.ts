import type { Signal } from "@preact/signals";
import { useMemo, useState } from "preact/hooks";
import { isTransient, reasonOf, refusalIn } from "../api/refusals";
import { ask, pause } from "../api/retrying";
import type { Face } from "../cards/cards";
import type { Advice } from "../gen/bura/v1/coach_pb";
import type { View } from "../gen/bura/v1/game_pb";
import type { Table } from "../gen/bura/v1/table_pb";
import { useQuery } from "../state/query";
import { advise } from "./advice-stream";

export interface AdviceProps {
  table: Table;
  view: View;
  advice: ReturnType<typeof useAdvice>;
  picks: Signal<Face[]>;
}

const ASK_AGAIN_MS = 5000;
const PROGRESS_MS = 1000;
/** On another seat's turn, a view that is replaced sooner than this is not worth a call. */
const SETTLING_MS = 400;

function tabShown(signal: AbortSignal): Promise<void> {
  return new Promise((resolve) => {
    const check = () => document.hidden || resolve();
    document.addEventListener("visibilitychange", check, { signal });
    check();
  });
}

/** A coach that is away or full is asked again for as long as the view lasts. */
async function adviceOn(view: View, signal: AbortSignal, onAway: (error: unknown) => void) {
  if (!view.legalMoves.length) await pause(SETTLING_MS, signal);
  while (!signal.aborted) {
    await tabShown(signal);
    try {
      const asking = { signal, patienceMs: 3000, despite: ["COACH_FULL"] };
      return await ask((options) => advise(view, options), asking);
    } catch (error) {
      const isStarting = reasonOf(error) === "COACH_STARTING";
      const isPassing = isStarting || isTransient(error) || reasonOf(error) === "COACH_FULL";
      if (signal.aborted || !isPassing) throw error;
      onAway(error);
      await pause(isStarting ? PROGRESS_MS : ASK_AGAIN_MS, signal);
    }
  }
  return undefined;
}

/** `latest` is the last advice given in `hand`, which is 0 between hands. */
export function useAdvice(view: View | undefined, hand: number) {
  const latest = useMemo<{ current?: Advice }>(() => ({}), [hand]);
  const [away, setAway] = useState<{ view: View; error: unknown }>();
  const { answer, error } = useQuery(
    async (signal) => view && adviceOn(view, signal, (error) => setAway({ view, error })),
    [view],
  );
  latest.current = answer ?? latest.current;
  const isAway = Boolean(error || (view && view === away?.view && !answer));
  /** Set while the coach compiles, after an install. */
  const percentReady = isAway ? refusalIn(away?.error)?.metadata.percent : undefined;
  return { answer, isAway, percentReady, latest: latest.current };
}
