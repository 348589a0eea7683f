/** Reading an invitation from the player's side, and answering it. */

import { ask } from "../api/retrying";
import { invitations } from "../api/services";
import { me } from "../api/session";
import {
  CancellationCause,
  DeclineReason,
  type Invitation,
  InvitationState,
  type InvitedSeat,
} from "../gen/bura/v1/invitation_pb";
import { isolated, shownName } from "../parts/names";
import { go, route, type Visit } from "../route";
import { say, sayEnum, sayEnumIfAny } from "../words";

export const isOwn = (seat: InvitedSeat) => seat.player?.accountId === me.value?.id;
export const isOpen = (invitation?: Invitation) => invitation?.state === InvitationState.OPEN;
export const ownSeat = (invitation?: Invitation) =>
  invitation?.seats.find((seat) => seat.player && isOwn(seat));

export function otherPeople({ seats }: Invitation): InvitedSeat[] {
  return seats.filter((seat) => seat.player?.accountId && !isOwn(seat));
}

/** Whether somebody has offered it, and it waits for this player's answer. */
export function awaitsAnswer(invitation: Invitation): boolean {
  const isOffered = otherPeople(invitation).some((seat) => seat.joined);
  return isOpen(invitation) && isOffered && ownSeat(invitation)?.joined === false;
}

export function namesOf(seats: InvitedSeat[]): string {
  return seats.map((seat) => isolated(shownName(seat.player?.name))).join(", ");
}

/** Whom an invitation that this player has joined is waiting for. */
export function waitingText(invitation: Invitation): string {
  const others = otherPeople(invitation);
  const unanswered = others.filter((seat) => !seat.joined);
  const playing = others.filter((seat) => seat.playing);
  const absent = others.filter((seat) => seat.absent && !seat.playing);
  return [
    unanswered.length && say("social.waitingForAnswer", { names: namesOf(unanswered) }),
    absent.length && say("social.notHereNow", { names: namesOf(absent) }),
    playing.length && say("social.playingNow", { names: namesOf(playing) }),
    ownSeat(invitation)?.playing && say("social.youArePlaying"),
  ]
    .filter(Boolean)
    .join(" ");
}

/** Why it came to nothing. Empty if this player chose that. */
export function cancellationText({ cancellation, seats }: Invitation): string {
  if (!cancellation) return "";
  const { cause, accountId, declineReason } = cancellation;
  const name = namesOf(seats.filter((seat) => seat.player?.accountId === accountId));
  if (accountId === me.value?.id)
    return sayEnumIfAny("social.ownCancellations", CancellationCause, cause);
  if (cause === CancellationCause.EXPIRED && !name) return say("social.expired");
  const reason = sayEnum("social.declineReasons", DeclineReason, declineReason);
  return [
    sayEnum("social.cancellations", CancellationCause, cause, { name }),
    declineReason && reason && say("social.quoted", { text: reason }),
  ]
    .filter(Boolean)
    .join(" ");
}

/** Takes a seat, and goes to the table if that starts the match, or else to wait for it. */
export async function accept(code: string, here: Visit): Promise<void> {
  const { invitation } = await ask((options) => invitations.joinInvitation({ code }, options));
  // People wait at a table that has opened, wherever the player has gone meanwhile.
  if (invitation?.seating) go("table", invitation.seating.tableId);
  else if (!invitation?.rematchOf) here.go("join", code);
  else if (route.value.id !== invitation.rematchOf) here.go("table", invitation.rematchOf);
}

export function decline(code: string, reason?: DeclineReason): Promise<unknown> {
  return ask((options) => invitations.declineInvitation({ code, reason }, options));
}

export function withdraw(code: string): Promise<unknown> {
  return ask((options) => invitations.withdrawRematch({ code }, options));
}
