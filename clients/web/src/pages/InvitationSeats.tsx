import type { Invitation } from "../gen/bura/v1/invitation_pb";
import { Name, ratingText } from "../parts/names";
import { isOwn, ownSeat } from "../social/invitations";
import { say } from "../words";

interface Props {
  invitation: Invitation;
  onSit?(seat: number): void;
  onFree?(accountId: string): void;
}

/** An invitation's seats, and who is here. */
export function InvitationSeats({ invitation, onSit, onFree }: Props) {
  const { seats, options, challengedId } = invitation;
  return (
    <ol class={`places for-${seats.length}`}>
      {[...seats.entries()].map(([number, seat]) => {
        const { player, joined, absent, provisional } = seat;
        const isOther = player && !isOwn(seat);
        const whereabouts = absent
          ? say("social.notHere")
          : joined
            ? say("social.here")
            : say("social.notAccepted");
        return (
          <li key={number} class={`${player ? "taken" : ""} ${isOther && absent ? "absent" : ""}`}>
            {seats.length > 2 && <small>{say("pages.team", { number: (number % 2) + 1 })}</small>}
            {player ? <Name of={player} /> : <span class="name">{say("pages.freeSeat")}</span>}
            {player && options?.rated && <small>{ratingText(player.rating, provisional)}</small>}
            {isOther && <small class="whereabouts">{whereabouts}</small>}
            {isOther && onFree && player.accountId !== challengedId && (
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
