import { useEffect } from "preact/hooks";
import { isVisible } from "../state/tabs";

/** Keeps the screen on. A browser lets the lock go when the page is hidden, and may refuse it. */
export function useWakeLock(isWanted: boolean): void {
  const isHeld = isWanted && isVisible.value;
  useEffect(() => {
    if (!isHeld) return;
    const lock = navigator.wakeLock?.request("screen").catch(() => undefined);
    return () => void lock?.then((held) => held?.release());
  }, [isHeld]);
}
