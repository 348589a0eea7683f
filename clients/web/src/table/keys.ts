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

/** `actions` are by key: "1", "B", "Enter", "ArrowLeft". */
export function useKeys(actions: Record<string, (() => void) | undefined>): void {
  useLayoutEffect(() => {
    function onKey(event: KeyboardEvent) {
      const target = event.target as Element;
      const key = event.code.replace(/^(Key|Digit|Numpad)/, "");
      const isTyping = target.matches("input:not([type=checkbox]), select");
      const isPressing = key === "Enter" && target.matches("a, summary, :not(.hand) > button");
      const isChord = event.ctrlKey || event.metaKey || event.altKey;
      if (isTyping || isPressing || isChord || event.repeat || !actions[key]) return;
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
