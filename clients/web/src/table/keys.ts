/** Playing from the keyboard. Keys go by their place, so a Georgian layout works too. */

import { useLayoutEffect } from "preact/hooks";
import { Verb } from "../gen/bura/v1/game_pb";

export const VERB_KEYS: Record<number, string> = {
  [Verb.LEAD]: "L",
  [Verb.BEAT]: "B",
  [Verb.THROW]: "T",
  [Verb.BURA]: "U",
  [Verb.MALYUTKA]: "M",
  [Verb.DECLARE]: "D",
  [Verb.RAISE]: "R",
  [Verb.ACCEPT]: "A",
  [Verb.FOLD]: "F",
};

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
function isMeantFor(target: Element, key: string): boolean {
  if (target.matches("form *, select, input:not([type=checkbox], [type=radio])")) return true;
  if (!isTabbing) return false;
  if (key === "Enter") return target.matches("a, summary, :not(.hand) > button");
  return key.startsWith("Arrow") && target.matches("[type=radio]");
}

/** `actions` are by key: "1", "B", "Enter", "ArrowLeft". */
export function useKeys(actions: Record<string, (() => void) | undefined>): void {
  useLayoutEffect(() => {
    function onKey(event: KeyboardEvent) {
      const key = event.code.replace(/^(Key|Digit|Numpad)/, "");
      const isChord = event.ctrlKey || event.metaKey || event.altKey;
      if (isMeantFor(event.target as Element, key) || isChord || event.repeat || !actions[key])
        return;
      event.preventDefault();
      actions[key]();
    }
    addEventListener("keydown", onKey);
    return () => removeEventListener("keydown", onKey);
  });
}

export function focusCard(step: 1 | -1): void {
  const cards = [...document.querySelectorAll<HTMLElement>(".hand button")];
  const now = cards.indexOf(document.activeElement as HTMLElement);
  cards.at(now < 0 ? Math.min(step, 0) : (now + step) % cards.length)?.focus();
}
