import { useState } from "preact/hooks";
import { DeclineReason, type Invitation } from "../gen/bura/v1/invitation_pb";
import { Problem } from "../parts/Problem";
import { useAction } from "../state/action";
import { say, sayEnum } from "../words";
import { accept, decline } from "./invitations";

function reasonsFor({ options }: Invitation): DeclineReason[] {
  const otherKind = options?.rated ? DeclineReason.CASUAL_ONLY : DeclineReason.RATED_ONLY;
  const { LATER, RULES, CLOCK, UNSPECIFIED } = DeclineReason;
  return [LATER, RULES, CLOCK, otherKind, UNSPECIFIED];
}

/** Accepts or declines. A challenge is declined with a reason. */
export function Answer({ invitation }: { invitation: Invitation }) {
  const action = useAction();
  const [isAskingWhy, setIsAskingWhy] = useState(false);
  const { code, rematchOf } = invitation;
  const refuse = (reason?: DeclineReason) => action.run(() => decline(code, reason));
  return (
    <>
      <div class="row">
        {isAskingWhy ? (
          reasonsFor(invitation).map((reason) => (
            <button key={reason} type="button" class="small" onClick={() => refuse(reason)}>
              {sayEnum("social.declineReasons", DeclineReason, reason)}
            </button>
          ))
        ) : (
          <>
            <button
              type="button"
              class="primary"
              onClick={() => action.run((here) => accept(code, here))}
            >
              {say("social.accept")}
            </button>
            <button type="button" onClick={() => (rematchOf ? refuse() : setIsAskingWhy(true))}>
              {say("social.decline")}
            </button>
          </>
        )}
      </div>
      <Problem error={action.error} />
    </>
  );
}
