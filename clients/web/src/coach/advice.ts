import type { Signal } from "@preact/signals";
import { useMemo, useState } from "preact/hooks";
import { isTransient, reasonOf } from "../api/refusals";
import { ask, pause } from "../api/retrying";
import { coach } from "../api/services";
import type { Face } from "../cards/cards";
import type { Advice } from "../gen/bura/v1/coach_pb";
import type { View } from "../gen/bura/v1/game_pb";
import type { Table } from "../gen/bura/v1/table_pb";
import { useAnswer } from "../parts/hooks";

export interface AdviceProps {
  table: Table;
  view: View;
  advice: ReturnType<typeof useAdvice>;
  picks: Signal<Face[]>;
}

const ASK_AGAIN_MS = 5000;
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
async function adviceOn(view: View, signal: AbortSignal, onAway: () => void) {
  if (!view.legalMoves.length) await pause(SETTLING_MS, signal);
  while (!signal.aborted) {
    await tabShown(signal);
    try {
      const asking = { signal, patienceMs: 3000, despite: ["COACH_FULL"] };
      return (await ask((options) => coach.advise({ view }, options), asking)).advice;
    } catch (error) {
      if (signal.aborted || !(isTransient(error) || reasonOf(error) === "COACH_FULL")) throw error;
      onAway();
      await pause(ASK_AGAIN_MS, signal);
    }
  }
  return undefined;
}

/** `latest` is the last advice given in `hand`, which is 0 between hands. */
export function useAdvice(view: View | undefined, hand: number) {
  const latest = useMemo<{ current?: Advice }>(() => ({}), [hand]);
  const [awayAt, setAwayAt] = useState<View>();
  const { answer, error } = useAnswer(
    async (signal) => view && adviceOn(view, signal, () => setAwayAt(view)),
    view,
  );
  latest.current = answer ?? latest.current;
  const isAway = Boolean(error || (view && view === awayAt && !answer));
  return { answer, isAway, latest: latest.current };
}
