/** What the page does by itself when the account's state or the page changes. */

import { effect, untracked } from "@preact/signals";
import { writingUntil } from "../input/intent";
import { presentVisit, route } from "../route";
import { isVisible } from "../state/tabs";
import { account } from "./account-stream";
import { isOpen, ownSeat, withdraw } from "./invitations";

/** Not in mid-sentence, nor once they have gone to another page: a notice calls them meanwhile. */
function goWhenFree(tableId: string, here = presentVisit()): void {
  const wait = writingUntil.peek() - performance.now();
  if (wait > 0) setTimeout(() => goWhenFree(tableId, here), Math.min(wait, 1000));
  else here.go("table", tableId);
}

/** Takes the player to a table that this tab has seen them wait for, unless they are playing. */
function goToOpenedTables(): void {
  const awaited = new Set<string>();
  effect(() => {
    const { invitations = [], tables = [] } = account.value ?? {};
    const { page, id } = route.peek();
    const isPlaying = page === "table" && tables.some(({ table }) => table?.id === id);
    for (const invitation of invitations) {
      const { code, seating, rematchOf } = invitation;
      if (isOpen(invitation) && ownSeat(invitation)?.joined) awaited.add(code);
      if (!seating || !isVisible.value || !awaited.delete(code)) continue;
      // An invitation's own page goes there, and leaves no step behind for Back.
      if (page !== "join" && (!isPlaying || id === rematchOf)) goWhenFree(seating.tableId);
    }
  });
}

/** The table, its review and its replay all have the match's id in their address. */
function withdrawRematchOnLeaving(): void {
  let before = route.peek().id;
  effect(() => {
    const left = before;
    before = route.value.id;
    if (!left || left === before) return;
    untracked(() => {
      const offer = account.value?.invitations.find(({ rematchOf }) => rematchOf === left);
      // If this is lost, the offer is still shown, and can be withdrawn by hand.
      if (offer && isOpen(offer) && ownSeat(offer)?.joined) withdraw(offer.code).catch(() => {});
    });
  });
}

export function startInvitationEffects(): void {
  goToOpenedTables();
  withdrawRematchOnLeaving();
}
