/** Shows frames in order, each for its time. */

import { batch, signal } from "@preact/signals";
import { pauseFactor } from "../preferences";
import type { Frame } from "./frames";

/** Past this many waiting frames it stops dwelling, so as never to fall far behind the clock. */
const MOST_WAITING = 9;
const LONGEST_TIMER_MS = 2 ** 31 - 1;

export class FramePlayer {
  readonly frame = signal<Frame | undefined>(undefined);
  readonly isBehind = signal(false);
  #waiting: Frame[] = [];
  #timer: ReturnType<typeof setTimeout> | undefined;
  #holds = 0;

  constructor(private readonly onShow: (frame: Frame) => void) {}

  add(frames: Frame[]): void {
    this.#waiting.push(...frames);
    this.isBehind.value = true;
    if (this.#timer === undefined) this.skip();
    // A hidden tab's timers are slowed, and nobody is watching it.
    const most = document.hidden ? 0 : MOST_WAITING;
    while (!this.#holds && this.#waiting.length > most) this.skip();
  }

  /** Keeps the frame on show until the function that it returns is called. */
  hold(): () => void {
    this.#holds++;
    return () => {
      this.#holds--;
      if (this.#timer === undefined) this.skip();
    };
  }

  /** Drops what was waiting, and starts on `frames` at once. */
  play(frames: Frame[]): void {
    this.#waiting = frames;
    this.skip();
  }

  /** Goes on to the next frame now, if there is one. */
  skip = (): void => {
    this.stop();
    const next = this.#holds ? undefined : this.#waiting.shift();
    if (!next) return;
    batch(() => {
      this.frame.value = next;
      this.isBehind.value = this.#waiting.length > 0;
      this.onShow(next);
    });
    const dwellMs = Math.min(next.dwellMs * pauseFactor.peek(), LONGEST_TIMER_MS);
    this.#timer = setTimeout(this.skip, dwellMs);
  };

  stop(): void {
    clearTimeout(this.#timer);
    this.#timer = undefined;
  }
}
