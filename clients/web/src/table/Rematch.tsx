import { useState } from "preact/hooks";
import { ask } from "../api/retrying";
import { invitations } from "../api/services";
import { InvitationState } from "../gen/bura/v1/invitation_pb";
import type { Table } from "../gen/bura/v1/table_pb";
import { useAction } from "../parts/hooks";
import { Problem } from "../parts/Problem";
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
import { areSameRules, houseRulesIn } from "../terms/differences";
import { termsText } from "../terms/terms-text";
import { words } from "../words";

export function Rematch({ table }: { table: Table }) {
  const w = words.value;
  const [hasOtherRules, setHasOtherRules] = useState(false);
  const action = useAction();
  const offer = account.value?.invitations.find(({ rematchOf }) => rematchOf === table.id);
  const hasAccepted = offer && isOpen(offer) && ownSeat(offer)?.joined;
  const isOffered = offer && awaitsAnswer(offer);

  /** It takes no rematch that has lost the house rules, as an older matchmaker's does. */
  async function offerOrAccept() {
    const { invitation } = await ask((o) => invitations.openRematch({ tableId: table.id }, o), {
      despite: ["MATCH_NOT_OVER"],
    });
    const isSame = areSameRules(table.rules, invitation?.options?.rules);
    setHasOtherRules(!isSame);
    if (invitation && isSame) await accept(invitation.code);
  }

  const outcome = offer && cancellationText(offer);
  if (offer?.state === InvitationState.CALLED_OFF) {
    return (
      <p role="status">
        {outcome} {w.rematchOff}
      </p>
    );
  }
  return (
    <>
      <p role="status">
        {outcome} {hasAccepted ? waitingText(offer) : isOffered && w.rematchOffered}
      </p>
      {houseRulesIn(table.rules).length > 0 && !hasOtherRules && (
        <small>
          {w.house.sameRules}: {termsText(table.rules)}
        </small>
      )}
      <div class="row rematch">
        <button
          type="button"
          class={hasAccepted ? "" : "primary"}
          disabled={action.isBusy}
          onClick={() => action.run(hasAccepted ? () => withdraw(offer.code) : offerOrAccept)}
        >
          {hasAccepted ? w.social.withdraw : w.rematch}
        </button>
        {isOffered && (
          <button type="button" onClick={() => action.run(() => decline(offer.code))}>
            {w.social.decline}
          </button>
        )}
      </div>
      {hasOtherRules && (
        <p class="problem" role="alert">
          {w.house.noRematch}
        </p>
      )}
      <Problem error={action.error} />
    </>
  );
}
