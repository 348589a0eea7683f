/**
 * A press or a key counts only for what the player could see when they began it. That is decided
 * here, for every control, before any handler hears of the press.
 */

import { signal } from "@preact/signals";
import { preferences } from "../preferences";
import { CONTROLS, onScreenSince, startSightings } from "./sightings";

/** Nobody sees a control and presses it sooner than this. */
const REACTION_MS = 300;
const DOUBLE_PRESS_MS = 500;
const DOUBLE_PRESS_PIXELS = 48;
/** One who keeps pressing for this long means it. */
const LONGEST_BURST_MS = 1500;
const TYPING_PAUSE_MS = 1500;
const DRAFT_PAUSE_MS = 10_000;
const TEXT_FIELDS = "textarea, input:not([type=checkbox], [type=radio], [readonly])";

interface Press {
  at: number;
  /** When its first press was, if it is the second or third of a double tap. */
  burstBegan: number | undefined;
  key?: string;
  x?: number;
  y?: number;
}

let latest: Press = { at: Number.NEGATIVE_INFINITY, burstBegan: undefined };
let typedAt = Number.NEGATIVE_INFINITY;

/** Until when the page should not be taken from under a player who is writing. */
export const writingUntil = signal(0);

/** Whether the latest press can have been meant for something that has been there since `since`. */
export function isMeantFor(since: number): boolean {
  if (!preferences.peek().guardsPresses) return true;
  return since <= latest.at - REACTION_MS && since <= (latest.burstBegan ?? latest.at);
}

function notePress(press: Pick<Press, "key" | "x" | "y">): void {
  const at = performance.now();
  const distance = Math.hypot((press.x ?? 0) - (latest.x ?? 0), (press.y ?? 0) - (latest.y ?? 0));
  const isRepeat = press.key === latest.key && distance < DOUBLE_PRESS_PIXELS;
  const began = latest.burstBegan ?? latest.at;
  const isBurst = isRepeat && at - latest.at < DOUBLE_PRESS_MS && at - began < LONGEST_BURST_MS;
  latest = { ...press, at, burstBegan: isBurst ? began : undefined };
}

function ignore(event: Event): void {
  event.preventDefault();
  event.stopImmediatePropagation();
}

function onKey(event: KeyboardEvent): void {
  const isInField = (event.target as Element).matches(TEXT_FIELDS);
  const isText = event.key.length === 1 && !(event.ctrlKey || event.metaKey || event.altKey);
  // The field has gone from under the player's fingers, and their letters are not moves.
  const isTypingOn = !isInField && performance.now() - typedAt < TYPING_PAUSE_MS;
  if (event.key === "Tab" || event.key === "Escape") typedAt = Number.NEGATIVE_INFINITY;
  else if (isInField) typedAt = performance.now();
  else if (isTypingOn && event.key === "Enter" && latest.key === event.code)
    typedAt = Number.NEGATIVE_INFINITY;
  else if (isTypingOn && preferences.peek().guardsPresses && (isText || event.key === "Enter")) {
    if (isText) typedAt = performance.now();
    ignore(event);
  }
  if (event.repeat && event.key === "Enter") ignore(event);
  if (!event.repeat) notePress({ key: event.code });
}

function onClick(event: MouseEvent): void {
  const target = event.target as Element;
  const control = target.closest(CONTROLS);
  // A screen reader clicks with no press, and Enter in a field clicks its form's button.
  const hasPress = event.detail > 0 || performance.now() - latest.at < DOUBLE_PRESS_MS;
  const isFromField = !event.detail && document.activeElement?.matches(TEXT_FIELDS);
  if (!control || !event.isTrusted || !hasPress || isFromField) return;
  if (!isMeantFor(onScreenSince(control))) ignore(event);
}

function onInput({ target }: Event): void {
  if (!(target instanceof HTMLInputElement) || !target.matches(TEXT_FIELDS)) return;
  writingUntil.value = performance.now() + (target.value ? DRAFT_PAUSE_MS : 0);
}

function onSubmit(): void {
  writingUntil.value = performance.now() + TYPING_PAUSE_MS;
}

export function guardPresses(): void {
  startSightings();
  const early = { capture: true };
  addEventListener("keydown", onKey, early);
  addEventListener("click", onClick, early);
  addEventListener("input", onInput, early);
  addEventListener("submit", onSubmit, early);
  addEventListener(
    "pointerdown",
    ({ clientX: x, clientY: y }) => {
      typedAt = Number.NEGATIVE_INFINITY;
      notePress({ x, y });
    },
    early,
  );
}
