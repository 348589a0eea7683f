/** The page is named after the #, so a table's id or an invitation's code is in no proxy's log. */

import { signal } from "@preact/signals";

function current() {
  const [, page = "", ...rest] = location.hash.split("/");
  const [id = "", extra = ""] = rest.map((part) => {
    try {
      return decodeURIComponent(part);
    } catch {
      return part;
    }
  });
  return { page, id, extra };
}

export const route = signal(current());

addEventListener("hashchange", () => {
  if (!isSamePage(route.peek(), current())) departures++;
  route.value = current();
  scrollTo(0, 0);
});

export function link(...parts: string[]): string {
  return `#/${parts.map(encodeURIComponent).join("/")}`;
}

export function go(...parts: string[]): void {
  location.hash = link(...parts);
}

/** For leaving a page that Back should not return to. */
export function moveOn(...parts: string[]): void {
  location.replace(link(...parts));
}

/** One stay on one page. Its `go` and `moveOn` do nothing once the player has left. */
export interface Visit {
  go: typeof go;
  moveOn: typeof moveOn;
}

let departures = 0;

function isSamePage(one: ReturnType<typeof current>, other: ReturnType<typeof current>): boolean {
  return one.page === other.page && one.id === other.id;
}

export function presentVisit(): Visit {
  const [began, departuresBefore] = [
    current(),
    departures + Number(!isSamePage(current(), route.peek())),
  ];
  const ifStillHere =
    (navigate: typeof go) =>
    (...parts: string[]) => {
      // The address is read too, since `route` changes only with an event that comes later.
      if (departures <= departuresBefore && isSamePage(began, current())) navigate(...parts);
    };
  return { go: ifStillHere(go), moveOn: ifStillHere(moveOn) };
}
