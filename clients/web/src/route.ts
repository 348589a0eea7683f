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

/**
 * `go` and `moveOn` for after a wait. Take them before it: they do nothing once the player has
 * gone to another page.
 */
export function fromHere() {
  const { page, id } = current();
  const ifStillHere =
    (navigate: typeof go) =>
    (...parts: string[]) => {
      // The address is read, since `route` changes only with an event that comes later.
      const now = current();
      if (now.page === page && now.id === id) navigate(...parts);
    };
  return { go: ifStillHere(go), moveOn: ifStillHere(moveOn) };
}
