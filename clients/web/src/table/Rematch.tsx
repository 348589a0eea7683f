import { useEffect, useRef, useState } from "preact/hooks";
import { ask, follow } from "../api/retrying";
import { invitations } from "../api/services";
import { type Invitation, InvitationState } from "../gen/bura/v1/invitation_pb";
import type { Table } from "../gen/bura/v1/table_pb";
import { useAction, useIsVisible, useWork } from "../parts/hooks";
import { Problem } from "../parts/Problem";
import { go } from "../route";
import { areSameRules, houseRulesIn } from "../terms/differences";
import { termsText } from "../terms/terms-text";
import { words } from "../words";

export function Rematch({ table, seat }: { table: Table; seat: number }) {
  const w = words.value;
  const [invitation, setInvitation] = useState<Invitation>();
  const [hasOtherRules, setHasOtherRules] = useState(false);
  const action = useAction();
  const isOpen = invitation?.state === InvitationState.OPEN;
  const hasAccepted = Boolean(isOpen && invitation.seats[seat]?.joined);
  const isOffered =
    isOpen && invitation.seats.some((each) => each.joined && !each.player?.computer);
  const hasCompany = table.players.filter((player) => !player.computer).length > 1;

  /** What withdraws the offer if the player walks away, so that nobody is dealt in alone. */
  const offered = useRef("");
  useEffect(
    () => () => {
      if (offered.current) invitations.leaveInvitation({ code: offered.current }).catch(() => {});
    },
    [],
  );

  function take(update: Invitation | undefined) {
    setInvitation(update);
    if (update?.seating && offered.current) {
      offered.current = "";
      go("table", update.seating.tableId);
    } else if (update?.state === InvitationState.OPEN && update.seats[seat]?.joined) {
      offered.current = update.code;
    }
  }

  /** Gives no code for a rematch that has lost the house rules, as an older matchmaker's does. */
  async function open(signal?: AbortSignal): Promise<string | undefined> {
    const opened = await ask((options) => invitations.openRematch({ tableId: table.id }, options), {
      signal,
      despite: ["MATCH_NOT_OVER"],
    });
    const isSame = areSameRules(table.rules, opened.invitation?.options?.rules);
    setHasOtherRules(!isSame);
    return isSame ? opened.invitation?.code : undefined;
  }

  // A browser allows six connections to a host, so hidden tabs do without this second stream.
  const isWatching = (useIsVisible() && hasCompany) || hasAccepted;
  useWork(async (signal) => {
    if (!isWatching) return;
    const code = await open(signal);
    if (!code) return;
    await follow((options) => invitations.watchInvitation({ code }, options), {
      signal,
      onMessage: (message) => take(message.invitation),
    });
  }, isWatching);

  async function accept() {
    const code = await open();
    if (!code) return;
    offered.current = code;
    const joined = await ask((options) => invitations.joinInvitation({ code }, options));
    // The stream may already have told of a later state than this answer.
    if (joined.invitation?.seating || !hasCompany) take(joined.invitation);
  }

  if (invitation?.state === InvitationState.CALLED_OFF) return <p>{w.rematchOff}</p>;
  return (
    <>
      <p role="status">{hasAccepted ? w.rematchWaiting : isOffered && w.rematchOffered}</p>
      {houseRulesIn(table.rules).length > 0 && !hasOtherRules && (
        <small>
          {w.house.sameRules}: {termsText(table.rules)}
        </small>
      )}
      <button
        type="button"
        class="primary"
        disabled={action.isBusy || hasAccepted}
        onClick={() => action.run(accept)}
      >
        {w.rematch}
      </button>
      {hasOtherRules && (
        <p class="problem" role="alert">
          {w.house.noRematch}
        </p>
      )}
      <Problem error={action.error} />
    </>
  );
}
