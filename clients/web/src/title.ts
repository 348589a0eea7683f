/** The tab's title, which calls a player back to it. */

import { computed, signal } from "@preact/signals";
import { say } from "./words";
import { spoken } from "./words/languages";

/** At the table that is open. */
export const isOwnTurn = signal(false);
/** What waits for the player elsewhere. */
export const urgentNotice = signal<string | undefined>(undefined);

const heading = signal("");

export const title = computed(() => {
  const call = isOwnTurn.value ? say("table.yourTurn") : urgentNotice.value;
  const parts = [call ? `● ${call}` : heading.value, spoken.value?.siteName];
  return [...new Set(parts.filter(Boolean))].join(" · ");
});

/** Each page is named by its own heading. */
export function followHeading(): void {
  new MutationObserver(() => {
    heading.value = document.querySelector("main h1")?.textContent?.trim() ?? "";
  }).observe(document.body, { subtree: true, childList: true, characterData: true });
}
