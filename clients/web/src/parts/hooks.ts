/** Tying calls to the life of a component. */

import { useEffect, useState } from "preact/hooks";

/** Runs `work` until the component goes or `key` changes. Returns what it failed with, if it did. */
export function useWork(work: (signal: AbortSignal) => Promise<unknown>, key: unknown): unknown {
  const [failure, setFailure] = useState<{ key: unknown; error: unknown }>();
  useEffect(() => {
    const life = new AbortController();
    work(life.signal).catch((error) => life.signal.aborted || setFailure({ key, error }));
    return () => life.abort();
  }, [key]);
  return failure && failure.key === key ? failure.error : undefined;
}

/** An answer is only ever given out with the `key` that it was fetched for. */
export function useAnswer<Answer>(fetch: (signal: AbortSignal) => Promise<Answer>, key: unknown) {
  const [got, setGot] = useState<{ key: unknown; answer: Answer }>();
  const error = useWork(async (signal) => {
    const answer = await fetch(signal);
    if (!signal.aborted) setGot({ key, answer });
  }, key);
  return { answer: got && got.key === key ? got.answer : undefined, error };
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

export function useIsVisible(): boolean {
  const [isVisible, setIsVisible] = useState(!document.hidden);
  useEffect(() => {
    const update = () => setIsVisible(!document.hidden);
    document.addEventListener("visibilitychange", update);
    return () => document.removeEventListener("visibilitychange", update);
  }, []);
  return isVisible;
}
