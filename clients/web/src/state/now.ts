import { useEffect, useState } from "preact/hooks";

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
