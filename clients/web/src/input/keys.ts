/** Playing from the keyboard. Keys go by their place, so a Georgian layout works too. */

import { useLayoutEffect, useMemo } from "preact/hooks";
import { isMeantFor } from "./intent";

// A click leaves the focus on its control, where the player does not mean the next key to go.
// `:focus-visible` cannot tell, since a browser may turn it on at that very key.
let isTabbing = true;
addEventListener("pointerdown", () => {
  isTabbing = false;
});
addEventListener("keydown", ({ key }) => {
  isTabbing ||= key === "Tab";
});

/** Whether the focused element needs this key for itself. */
function isNeededBy(target: Element, key: string): boolean {
  if (target.matches("form *, select, input:not([type=checkbox], [type=radio])")) return true;
  if (key === "Enter" && target.matches(".tutor button")) return true;
  if (!isTabbing) return false;
  if (key === "Enter") return target.matches("a, summary, :not(.hand) > button");
  return key.startsWith("Arrow") && target.matches("[type=radio]");
}

/**
 * `actions` are by key: "1", "B", "Enter", "ArrowLeft". They count only once the `decision` that they
 * are about has been on the screen. Those that change nothing lasting are `isHarmless`.
 */
export function useKeys(
  actions: Record<string, (() => void) | undefined>,
  decision?: unknown,
  { isHarmless = false } = {},
): void {
  const since = useMemo(() => performance.now(), [decision]);
  useLayoutEffect(() => {
    function onKey(event: KeyboardEvent) {
      const key = event.code.replace(/^(Key|Digit|Numpad)/, "");
      const isChord = event.ctrlKey || event.metaKey || event.altKey;
      if (isNeededBy(event.target as Element, key) || isChord || event.repeat || !actions[key])
        return;
      // While the page asks for something to be typed, keys are its answer.
      const asking = document.querySelector<HTMLElement>("[data-takes-keys] input");
      if (asking) return asking.focus();
      event.preventDefault();
      if (isHarmless || isMeantFor(since)) actions[key]();
    }
    addEventListener("keydown", onKey);
    return () => removeEventListener("keydown", onKey);
  });
}
