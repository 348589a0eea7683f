/** The tab's title, which calls a player back to it. */

import { computed, signal } from "@preact/signals";
import { say } from "./words";

/** At the table that is open. */
export const isOwnTurn = signal(false);
/** What waits for the player elsewhere. */
export const urgentNotice = signal<string | undefined>(undefined);

export const title = computed(() => {
  const call = isOwnTurn.value ? say("table.yourTurn") : urgentNotice.value;
  return call ? `● ${call} · ${say("game.bura")}` : say("game.bura");
});
