import type { CallOptions } from "@connectrpc/connect";
import { useRef, useState } from "preact/hooks";
import { ask, follow } from "../api/retrying";
import { invitations } from "../api/services";
import { isNameless, me } from "../api/session";
import { type Invitation, InvitationState } from "../gen/bura/v1/invitation_pb";
import { GuestName, getReadyToSit } from "../parts/GuestName";
import { LinkToShare } from "../parts/LinkToShare";
import { Awaiting, ErrorPage, Problem } from "../parts/Problem";
import { link, moveOn } from "../route";
import { Answer } from "../social/Answer";
import {
  awaitsAnswer,
  cancellationText,
  isOpen,
  ownSeat,
  waitingText,
} from "../social/invitations";
import { useAction } from "../state/action";
import { useQuery } from "../state/query";
import { isVisible } from "../state/tabs";
import { HouseRuleList } from "../terms/HouseRuleList";
import { basicTermsText, clockText } from "../terms/terms-text";
import { say, sayRich } from "../words";
import { InvitationSeats } from "./InvitationSeats";

export function InvitationPage({ code }: { code: string }) {
  const [invitation, setInvitation] = useState<Invitation>();
  const [isLost, setIsLost] = useState(false);
  const hadSeat = useRef(false);
  const action = useAction();

  function take(update: { invitation?: Invitation }) {
    if (update.invitation?.seating) moveOn("table", update.invitation.seating.tableId);
    else setInvitation(update.invitation);
  }
  // A visitor who gives a name becomes another account, and must watch as that one. A hidden page
  // does not watch, or its player would count as present.
  const isWatching = isVisible.value;
  const error = useQuery(
    async (signal) => {
      if (!isWatching) return;
      await follow((options) => invitations.watchInvitation({ code }, options), {
        signal,
        onLost: () => setIsLost(true),
        onMessage(message) {
          setIsLost(false);
          take(message);
        },
      });
    },
    [`${isNameless() || me.value?.id} ${isWatching}`],
  ).error;
  if (error) return <ErrorPage error={error} />;
  if (!invitation) return <Awaiting text={isLost ? say("social.connectionLost") : undefined} />;

  const send = (call: (options: CallOptions) => Promise<{ invitation?: Invitation }>) =>
    action.run(() => getReadyToSit().then(async () => take(await ask(call))));
  const sit = (seat: number) => send((o) => invitations.joinInvitation({ code, seat }, o));
  const free = (accountId: string) => send((o) => invitations.freeSeat({ code, accountId }, o));
  const assign = (accountId: string, seat: number) =>
    send((o) => invitations.assignSeat({ code, accountId, seat }, o));
  const list = (listed: boolean) =>
    send((o) => invitations.setInvitationListed({ code, listed }, o));
  const start = () => send((options) => invitations.startInvitation({ code }, options));
  const leave = () =>
    action.run(async (here) => {
      await ask((options) => invitations.leaveInvitation({ code }, options));
      here.moveOn("");
    });

  const { seats, options, state, hostId, challengedId } = invitation;
  const isHost = hostId === me.value?.id;
  const isSeated = Boolean(ownSeat(invitation)?.joined);
  const isFull = seats.every(({ player }) => player);
  const waiting = waitingText(invitation);
  hadSeat.current ||= isSeated;
  if (!isOpen(invitation)) {
    return (
      <section class="sheet narrow centred">
        <h1>
          {state === InvitationState.STARTED
            ? say("pages.startedWithoutYou")
            : say("pages.calledOff")}
        </h1>
        <p role="status">{cancellationText(invitation)}</p>
        <a class="button" href="#/">
          {say("pages.toLobby")}
        </a>
      </section>
    );
  }
  const startsItself = options?.startWhenFull && isFull;
  const ownHeading = isHost && challengedId ? say("social.yourChallenge") : say("pages.yourTable");
  return (
    <section class="sheet narrow">
      <h1>{isSeated ? ownHeading : say("pages.youAreInvited")}</h1>
      {isLost && (
        <p class="problem" role="alert">
          {say("social.connectionLost")}
        </p>
      )}
      <p>
        {basicTermsText(options?.rules, options?.rated)} · {clockText(options?.clock)}
      </p>
      <HouseRuleList rules={options?.rules} />
      {!isSeated && <GuestName />}
      {isSeated && !isFull && <Sharing invitation={invitation} />}
      {isHost && !isFull && (
        <label class="switch">
          <input
            type="checkbox"
            checked={options?.listed}
            onChange={(event) => list(event.currentTarget.checked)}
          />
          <span>{say("social.listInLobby")}</span>
        </label>
      )}
      <InvitationSeats
        invitation={invitation}
        onSit={!isSeated || seats.length > 2 ? sit : undefined}
        onFree={isHost ? free : undefined}
        onAssign={isHost ? assign : undefined}
      />
      <Problem error={action.error} />
      <p role="status">
        {isSeated ? waiting : hadSeat.current && say("social.seatLost")}{" "}
        {isSeated && startsItself && !invitation.expiresAt && say("social.startsWhenAllAreHere")}
        {isSeated && !startsItself && !isHost && say("pages.hostWillStart")}{" "}
        {isSeated && !isHost && isFull && seats.length > 2 && say("social.hostSetsTeams")}
      </p>
      {awaitsAnswer(invitation) && <Answer invitation={invitation} />}
      <div class="row">
        {isHost && !startsItself && (
          <button type="button" class={isFull ? "primary" : ""} onClick={start}>
            {isFull ? say("pages.start") : say("pages.startWithComputer")}
          </button>
        )}
        {isSeated && (
          <button type="button" onClick={leave}>
            {isHost ? say("pages.callOff") : say("pages.leave")}
          </button>
        )}
      </div>
    </section>
  );
}

function Sharing({ invitation: { code, expiresAt } }: { invitation: Invitation }) {
  return (
    <>
      <LinkToShare to={link("join", code)} isMain />
      <p class="quiet">
        {sayRich("pages.orTheCode", { code: <b class="code">{code}</b> })}
        <br />
        {expiresAt ? say("social.challengeLapses") : say("social.mayLeavePage")}
      </p>
    </>
  );
}
