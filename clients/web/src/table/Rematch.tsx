import { useState } from "preact/hooks";
import { ask } from "../api/retrying";
import { invitations } from "../api/services";
import { type Invitation, InvitationState } from "../gen/bura/v1/invitation_pb";
import type { Table } from "../gen/bura/v1/table_pb";
import { Problem } from "../parts/Problem";
import type { Visit } from "../route";
import { account } from "../social/account-stream";
import {
  accept,
  awaitsAnswer,
  cancellationText,
  decline,
  isOpen,
  ownSeat,
  waitingText,
  withdraw,
} from "../social/invitations";
import { useAction } from "../state/action";
import { houseRulesIn } from "../terms/differences";
import { termsText } from "../terms/terms-text";
import { say } from "../words";

export function Rematch({ table }: { table: Table }) {
  const action = useAction();
  // The account's stream shows one that is called off for only a minute.
  const [calledOff, setCalledOff] = useState<Invitation>();
  const offer = [calledOff, ...(account.value?.invitations ?? [])].find(
    (each) => each?.rematchOf === table.id,
  );
  const hasAccepted = offer && isOpen(offer) && ownSeat(offer)?.joined;
  const isOffered = offer && awaitsAnswer(offer);

  async function offerOrAccept(here: Visit) {
    const { invitation } = await ask((o) => invitations.openRematch({ tableId: table.id }, o), {
      despite: ["MATCH_NOT_OVER"],
    });
    if (invitation?.state === InvitationState.CALLED_OFF) setCalledOff(invitation);
    else if (invitation) await accept(invitation.code, here);
  }

  const outcome = offer && cancellationText(offer);
  if (offer?.state === InvitationState.CALLED_OFF) {
    return (
      <p role="status">
        {outcome} {say("table.rematchOff")}
      </p>
    );
  }
  return (
    <>
      <p role="status">
        {outcome} {hasAccepted ? waitingText(offer) : isOffered && say("table.rematchOffered")}
      </p>
      {houseRulesIn(table.rules).length > 0 && (
        <small>{say("house.sameRules", { terms: termsText(table.rules) })}</small>
      )}
      <div class="row rematch">
        <button
          type="button"
          class={hasAccepted ? "" : "primary"}
          disabled={action.isBusy}
          onClick={() => action.run(hasAccepted ? () => withdraw(offer.code) : offerOrAccept)}
        >
          {hasAccepted ? say("social.withdraw") : say("table.rematch")}
        </button>
        {isOffered && (
          <button type="button" onClick={() => action.run(() => decline(offer.code))}>
            {say("social.decline")}
          </button>
        )}
      </div>

      <Problem error={action.error} />
    </>
  );
}
