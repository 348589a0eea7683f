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
