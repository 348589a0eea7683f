import type { Invitation } from "../gen/bura/v1/invitation_pb";
import { Name, ratingText } from "../parts/names";
import { isOwn, ownSeat } from "../social/invitations";
import { words } from "../words";

interface Props {
  invitation: Invitation;
  onSit?(seat: number): void;
  onFree?(accountId: string): void;
}

/** An invitation's seats, and who is here. */
export function Places({ invitation, onSit, onFree }: Props) {
  const w = words.value;
  const { seats, options, challengedId } = invitation;
  return (
    <ol class={`places for-${seats.length}`}>
      {[...seats.entries()].map(([number, seat]) => {
        const { player, joined, absent, provisional } = seat;
        const isOther = player && !isOwn(seat);
        const whereabouts = absent
          ? w.social.notHere
          : joined
            ? w.social.here
            : w.social.notAccepted;
        return (
          <li key={number} class={`${player ? "taken" : ""} ${isOther && absent ? "absent" : ""}`}>
            {seats.length > 2 && <small>{w.team((number % 2) + 1)}</small>}
            {player ? <Name of={player} /> : <span class="name">{w.freeSeat}</span>}
            {player && options?.rated && <small>{ratingText(player.rating, provisional)}</small>}
            {isOther && <small class="whereabouts">{whereabouts}</small>}
            {isOther && onFree && player.accountId !== challengedId && (
              <button type="button" class="small" onClick={() => onFree(player.accountId)}>
                {w.social.freeSeat}
              </button>
            )}
            {!player && onSit && (
              <button
                type="button"
                class={ownSeat(invitation) ? "" : "primary"}
                onClick={() => onSit(number)}
              >
                {w.sitHere}
              </button>
            )}
          </li>
        );
      })}
    </ol>
  );
}
