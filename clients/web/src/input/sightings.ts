/** Since when each control has been on the screen, in its present place and with its present meaning. */

export const CONTROLS = "button, a[href], summary, select, input[type=radio], input[type=checkbox]";

interface Sighting {
  meaning: string;
  x: number;
  y: number;
  since: number;
}

const sightings = new WeakMap<Element, Sighting>();

/** A button means something else once the decision that it is part of has changed. */
function meaningOf(control: Element): string {
  const decision = control.closest("[data-decision]")?.getAttribute("data-decision");
  const words = control.matches("select") ? "" : control.textContent;
  return [decision, words, control.getAttribute("aria-label"), control.getAttribute("href")].join();
}

function look(countsMoves: boolean): void {
  const now = performance.now();
  for (const control of document.querySelectorAll(CONTROLS)) {
    const { x, y, width, height } = control.getBoundingClientRect();
    if (!width) {
      sightings.delete(control);
      continue;
    }
    const [before, meaning] = [sightings.get(control), meaningOf(control)];
    const seen = { meaning, x: x + scrollX, y: y + scrollY, since: now };
    if (before?.meaning === meaning) {
      const hasMoved =
        Math.abs(seen.x - before.x) > width / 2 || Math.abs(seen.y - before.y) > height / 2;
      if (!(hasMoved && countsMoves)) seen.since = before.since;
    }
    sightings.set(control, seen);
  }
}

/** One that has not been seen as it now is has only just come. */
export function onScreenSince(control: Element): number {
  const seen = sightings.get(control);
  return seen?.meaning === meaningOf(control) ? seen.since : performance.now();
}

export function startSightings(): void {
  let due: "none" | "scrolled" | "changed" = "none";
  function lookSoon(cause: "scrolled" | "changed") {
    if (due === "none") {
      requestAnimationFrame(() => {
        look(due === "changed");
        due = "none";
      });
    }
    if (due !== "changed") due = cause;
  }
  const watched = { subtree: true, childList: true, characterData: true, attributes: true };
  new MutationObserver(() => lookSoon("changed")).observe(document.body, watched);
  // What the player scrolls moves before their eyes, and so does what slides into place.
  for (const name of ["scroll", "resize", "transitionend", "animationend"]) {
    addEventListener(name, () => lookSoon("scrolled"), { capture: true, passive: true });
  }
}
