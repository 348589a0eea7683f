import type { CallOptions } from "@connectrpc/connect";
import { useState } from "preact/hooks";
import { ask, follow } from "../api/retrying";
import { invitations } from "../api/services";
import { isNameless, me } from "../api/session";
import { type Invitation, InvitationState } from "../gen/bura/v1/invitation_pb";
import { GuestName, getReadyToSit } from "../parts/GuestName";
import { useAction, useWork } from "../parts/hooks";
import { Name } from "../parts/names";
import { Awaiting, DeadEnd, Problem } from "../parts/Problem";
import { link, moveOn } from "../route";
import { HouseRuleList } from "../terms/HouseRuleList";
import { basicTermsText } from "../terms/terms-text";
import { words } from "../words";

export function InvitationPage({ code }: { code: string }) {
  const w = words.value;
  const [invitation, setInvitation] = useState<Invitation>();
  const action = useAction();

  function take(update: { invitation?: Invitation }) {
    if (update.invitation?.seating) moveOn("table", update.invitation.seating.tableId);
    else setInvitation(update.invitation);
  }
  // A visitor who gives a name becomes another account, and must watch as that one.
  const error = useWork(
    (signal) =>
      follow((options) => invitations.watchInvitation({ code }, options), {
        signal,
        onMessage: take,
      }),
    isNameless() || me.value?.id,
  );
  if (error) return <DeadEnd error={error} />;
  if (!invitation) return <Awaiting />;

  const send = (call: (options: CallOptions) => Promise<{ invitation?: Invitation }>) =>
    action.run(() => getReadyToSit().then(async () => take(await ask(call))));
  const sit = (seat: number) => send((o) => invitations.joinInvitation({ code, seat }, o));
  const start = () => send((options) => invitations.startInvitation({ code }, options));
  const leave = () =>
    action.run(() => ask((o) => invitations.leaveInvitation({ code }, o)).then(() => moveOn("")));

  const { seats, options, state, hostId } = invitation;
  const isHost = hostId === me.value?.id;
  const isSeated = seats.some(({ player }) => player && player.accountId === me.value?.id);
  const isFull = seats.every(({ player }) => player);
  if (state !== InvitationState.OPEN) {
    return (
      <section class="sheet narrow centred">
        <h1>{state === InvitationState.STARTED ? w.startedWithoutYou : w.calledOff}</h1>
        <a class="button" href="#/">
          {w.toLobby}
        </a>
      </section>
    );
  }
  return (
    <section class="sheet narrow">
      <h1>{isSeated ? w.yourTable : w.youAreInvited}</h1>
      <p>{basicTermsText(options?.rules, options?.rated)}</p>
      <HouseRuleList rules={options?.rules} />
      {isSeated ? <Sharing code={invitation.code} /> : <GuestName />}
      <ol class={`places for-${seats.length}`}>
        {[...seats.entries()].map(([seat, { player }]) => (
          <li key={seat} class={player ? "taken" : ""}>
            {seats.length > 2 && <small>{w.team((seat % 2) + 1)}</small>}
            {player ? <Name of={player} /> : <span class="name">{w.freeSeat}</span>}
            {!player && (!isSeated || seats.length > 2) && (
              <button type="button" class={isSeated ? "" : "primary"} onClick={() => sit(seat)}>
                {w.sitHere}
              </button>
            )}
          </li>
        ))}
      </ol>
      <Problem error={action.error} />
      {isSeated && !isHost && <p role="status">{w.hostWillStart}</p>}
      <div class="row">
        {isHost && (
          <button type="button" class={isFull ? "primary" : ""} onClick={start}>
            {isFull ? w.start : w.startWithComputer}
          </button>
        )}
        {isSeated && (
          <button type="button" onClick={leave}>
            {isHost ? w.callOff : w.leave}
          </button>
        )}
      </div>
    </section>
  );
}

function Sharing({ code }: { code: string }) {
  const w = words.value;
  const [isCopied, setIsCopied] = useState(false);
  const address = new URL(link("join", code), location.href).href;
  async function copy() {
    document.querySelector<HTMLInputElement>("#invitation-link")?.select();
    // Over plain HTTP a page has no clipboard, but may still copy what is selected.
    await navigator.clipboard?.writeText(address).catch(() => {});
    setIsCopied(Boolean(navigator.clipboard) || document.execCommand("copy"));
  }
  return (
    <>
      <div class="row joined">
        <label class="field">
          <span>{w.sendThisLink}</span>
          <input id="invitation-link" readOnly value={address} />
        </label>
        <button type="button" class="primary" onClick={copy}>
          {isCopied ? w.copied : w.copy}
        </button>
      </div>
      <p class="quiet">
        {w.orTheCode} <b class="code">{code}</b>
      </p>
    </>
  );
}
