/** Tying calls to the life of a component. */

import { useEffect, useMemo, useState } from "preact/hooks";
import { isOutage } from "../api/refusals";
import { pause } from "../api/retrying";
import { isVisible } from "./tabs";

const OUTAGE_RETRY_MS = 3000;

/** Repeats `attempt` until an outage is over. Meanwhile its failure counts as the work's. */
type Outwait = <Answer>(attempt: () => Promise<Answer>) => Promise<Answer>;

/** Runs `work` until the component goes or `key` changes. Returns what it failed with, if it did. */
export function useWork(
  work: (signal: AbortSignal, outwait: Outwait) => Promise<unknown>,
  key: unknown,
): unknown {
  const [failure, setFailure] = useState<{ key: unknown; error: unknown }>();
  useEffect(() => {
    const life = new AbortController();
    const fail = (error: unknown) => life.signal.aborted || setFailure({ key, error });
    const outwait: Outwait = async (attempt) => {
      for (;;) {
        try {
          const answer = await attempt();
          if (!life.signal.aborted) setFailure(undefined);
          return answer;
        } catch (error) {
          if (!isOutage(error)) throw error;
          fail(error);
          await pause(OUTAGE_RETRY_MS, life.signal);
          life.signal.throwIfAborted();
        }
      }
    };
    work(life.signal, outwait).catch(fail);
    return () => life.abort();
  }, [key]);
  return failure && failure.key === key ? failure.error : undefined;
}

/** An answer is only ever given out with the `key` that it was fetched for. */
export function useAnswer<Answer>(fetch: (signal: AbortSignal) => Promise<Answer>, key: unknown) {
  const [got, setGot] = useState<{ key: unknown; answer: Answer }>();
  const [tries, setTries] = useState(0);
  const error = useWork(
    async (signal, outwait) => {
      const answer = await outwait(() => fetch(signal));
      if (!signal.aborted) setGot({ key, answer });
    },
    useMemo(() => ({}), [key, tries]),
  );
  const retry = () => setTries(tries + 1);
  return { answer: got && got.key === key ? got.answer : undefined, error, retry };
}

/** For what a button does: one at a time, keeping the last failure to show. */
export function useAction() {
  const [state, setState] = useState<{ isBusy: boolean; error?: unknown }>({ isBusy: false });
  async function run(action: () => Promise<unknown>) {
    if (state.isBusy) return;
    setState({ isBusy: true });
    try {
      await action();
      setState({ isBusy: false });
    } catch (error) {
      setState({ isBusy: false, error });
    }
  }
  return { ...state, run };
}

/** Draws the component again every `ms`, and gives the time. */
export function useNow(ms: number, isRunning = true): number {
  const [, setTick] = useState(0);
  useEffect(() => {
    if (!isRunning) return;
    const timer = setInterval(() => setTick((tick) => tick + 1), ms);
    return () => clearInterval(timer);
  }, [ms, isRunning]);
  return performance.now();
}

/** Fetches every `ms` while the page can be seen. After a failure there is no answer. */
export function usePolled<Answer>(
  fetch: (signal: AbortSignal) => Promise<Answer>,
  key: unknown,
  ms: number,
): Answer | undefined {
  const [answer, setAnswer] = useState<Answer>();
  const isSeen = isVisible.value;
  useWork(async (signal) => {
    while (isSeen && !signal.aborted) {
      const fetched = await fetch(signal).catch(() => undefined);
      if (!signal.aborted) setAnswer(() => fetched);
      await pause(ms, signal);
    }
  }, `${key} ${isSeen}`);
  return answer;
}

/** State that is kept with this step of the browser's history, and so outlasts Back and a reload. */
export function useRemembered<Value>(name: string, initial: Value) {
  const [, redraw] = useState(0);
  function remember(value: Value): void {
    history.replaceState({ ...history.state, [name]: value }, "");
    redraw((count) => count + 1);
  }
  return [(history.state?.[name] ?? initial) as Value, remember] as const;
}
