import type { Invitation, InvitedSeat } from "../gen/bura/v1/invitation_pb";
import { Name, ratingText } from "../parts/names";
import { isOwn, ownSeat } from "../social/invitations";
import { say } from "../words";

interface Props {
  invitation: Invitation;
  onSit?(seat: number): void;
  onFree?(accountId: string): void;
  onAssign?(accountId: string, seat: number): void;
}

function whereabouts({ playing, absent, joined }: InvitedSeat): string {
  if (playing) return say("social.playing");
  if (absent) return say("social.notHere");
  return joined ? say("social.here") : say("social.notAccepted");
}

/** An invitation's seats, and who is here. */
export function InvitationSeats({ invitation, onSit, onFree, onAssign }: Props) {
  const { seats, options, challengedId, expiresAt } = invitation;
  // With four seats, the choice of one player's partner settles both teams.
  const partnersSeat = (seats.findIndex((seat) => seat.player && isOwn(seat)) + 2) % 4;
  return (
    <ol class={`places for-${seats.length}`}>
      {[...seats.entries()].map(([number, seat]) => {
        const { player, absent, playing, provisional } = seat;
        const isOther = player && !isOwn(seat);
        const isAway = isOther && (absent || playing);
        return (
          <li key={number} class={`${player ? "taken" : ""} ${isAway ? "absent" : ""}`}>
            {seats.length > 2 && <small>{say("pages.team", { number: (number % 2) + 1 })}</small>}
            {player ? <Name of={player} /> : <span class="name">{say("pages.freeSeat")}</span>}
            {player && options?.rated && <small>{ratingText(player.rating, provisional)}</small>}
            {isOther && <small class="whereabouts">{whereabouts(seat)}</small>}
            {isOther && onAssign && seats.length > 2 && number !== partnersSeat && (
              <button
                type="button"
                class="small"
                onClick={() => onAssign(player.accountId, partnersSeat)}
              >
                {say("social.makePartner")}
              </button>
            )}
            {isOther && onFree && !(expiresAt && player.accountId === challengedId) && (
              <button type="button" class="small" onClick={() => onFree(player.accountId)}>
                {say("social.freeSeat")}
              </button>
            )}
            {!player && onSit && (
              <button
                type="button"
                class={ownSeat(invitation) ? "" : "primary"}
                onClick={() => onSit(number)}
              >
                {say("pages.sitHere")}
              </button>
            )}
          </li>
        );
      })}
    </ol>
  );
}
