/** The tab's title, which calls a player back to it. */

import { computed, signal } from "@preact/signals";
import { words } from "./words";

/** At the table that is open. */
export const isOwnTurn = signal(false);
/** What waits for the player elsewhere. */
export const calledFor = signal<string | undefined>(undefined);

export const title = computed(() => {
  const { bura, yourTurn } = words.value;
  const call = isOwnTurn.value ? yourTurn : calledFor.value;
  return call ? `● ${call} · ${bura}` : bura;
});
