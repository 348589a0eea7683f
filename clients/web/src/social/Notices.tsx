import { signal } from "@preact/signals";
import type { ComponentChildren } from "preact";
import { useEffect } from "preact/hooks";
import { me } from "../api/session";
import type { Invitation } from "../gen/bura/v1/invitation_pb";
import { type AccountTable, Summons } from "../gen/bura/v1/lobby_pb";
import { kindText } from "../parts/names";
import { Problem } from "../parts/Problem";
import { link, route } from "../route";
import { sound } from "../sounds";
import { useAction } from "../state/action";
import { isVisible } from "../state/tabs";
import { optionsText, termsText } from "../terms/terms-text";
import { urgentNotice } from "../title";
import { tournamentNotices } from "../tournaments/notices";
import { say } from "../words";
import { Answer } from "./Answer";
import { account } from "./account-stream";
import {
  awaitsAnswer,
  cancellationText,
  isOpen,
  namesOf,
  otherPeople,
  ownSeat,
  waitingText,
  withdraw,
} from "./invitations";
import { isRead, markRead, useReadOnLeaving } from "./read-news";

const MOST_SHOWN = 3;

export interface Notice {
  key: string;
  text: string;
  detail?: string;
  /** Whether somebody is waiting for this player. */
  isUrgent?: boolean;
  /** Whether it only tells what happened, so that it is not shown again once it has been seen. */
  isNews?: boolean;
  /** Whether the page that is open says it already. */
  isOnPage?: boolean;
  actions?: ComponentChildren;
}

const hidden = signal<string[]>([]);

function Withdraw({ code }: { code: string }) {
  const action = useAction();
  return (
    <div class="row">
      <button type="button" onClick={() => action.run(() => withdraw(code))}>
        {say("social.withdraw")}
      </button>
      <Problem error={action.error} />
    </div>
  );
}

function aboutInvitation(invitation: Invitation): Notice | undefined {
  const { code, rematchOf, hostId, challengedId, options, cancellation } = invitation;
  const { page, id } = route.value;
  const isOnPage = rematchOf
    ? page === "table" && id === rematchOf
    : page === "join" && id === code;
  const joined = otherPeople(invitation).filter((seat) => seat.joined);
  const own = ownSeat(invitation);
  if (awaitsAnswer(invitation)) {
    const host = joined.filter((seat) => seat.player?.accountId === hostId);
    const kind = kindText(host[0]?.player);
    const name = namesOf(host);
    const challenge = kind
      ? say("social.challengesYouWithKind", { name, kind })
      : say("social.challengesYou", { name });
    const text = rematchOf ? say("social.offersRematch", { names: namesOf(joined) }) : challenge;
    const actions = <Answer invitation={invitation} />;
    const detail = optionsText(options);
    return { key: `${code} asks`, text, detail, isUrgent: true, isOnPage, actions };
  }
  if (isOpen(invitation) && own?.joined && !isVisible.value && joined.length) {
    return {
      key: `${code} ready`,
      text: say("social.waitsForYou", { names: namesOf(joined) }),
      isUrgent: true,
      isOnPage,
    };
  }
  if (isOpen(invitation) && own?.joined && rematchOf) {
    const text = say("social.rematchWaits", { waiting: waitingText(invitation) });
    return { key: `${code} waits`, text, isOnPage, actions: <Withdraw code={code} /> };
  }
  const isOwnOffer = rematchOf ? id === rematchOf : challengedId !== me.value?.id;
  const text = cancellationText(invitation);
  if (!text || !isOwnOffer) return undefined;
  return {
    key: `${code} ${cancellation?.cause}`,
    text,
    detail: optionsText(options),
    isOnPage,
    isNews: true,
  };
}

function aboutTable({ table, summons }: AccountTable): Notice | undefined {
  const { page, id } = route.value;
  const hasCompany = table?.players.filter((player) => !player.computer).length !== 1;
  // The computer waits for ever, unless there is a clock.
  if (!table || !summons || !(hasCompany || table.clock)) return undefined;
  if (page === "table" && id === table.id) return undefined;
  return {
    key: `${table.id} ${summons}`,
    text: summons === Summons.MOVE ? say("table.yourTurn") : say("social.tableHasOpened"),
    detail: table.tournament?.name ?? termsText(table.rules, table.rated),
    isUrgent: true,
    isOnPage: page === "",
    actions: (
      <a class="button" href={link("table", table.id)}>
        {say("social.toTable")}
      </a>
    ),
  };
}

/** What concerns the player elsewhere, over whatever page they are on. */
export function Notices() {
  const { invitations = [], tables = [] } = account.value ?? {};
  const all = [
    ...tables.map(aboutTable),
    ...invitations.map(aboutInvitation),
    ...tournamentNotices(),
  ].filter((each) => each !== undefined);
  const keys = all.map(({ key }) => key);
  const current = all.filter(({ key }) => !hidden.value.includes(key) && !isRead(key));
  useReadOnLeaving(current.filter(({ isNews }) => isNews).map(({ key }) => key));
  const urgent = current.find(({ isUrgent }) => isUrgent);

  useEffect(() => {
    // One that has passed is shown again if it comes back, as a turn does.
    if (account.value) hidden.value = hidden.value.filter((key) => keys.includes(key));
  }, [keys.join()]);
  useEffect(() => {
    if (urgent) sound("call");
  }, [urgent?.key]);
  useEffect(() => {
    urgentNotice.value = urgent?.text;
  }, [urgent?.text]);

  return (
    <section class="notices" aria-live="polite" aria-label={say("social.notices")}>
      {current
        .filter(({ isOnPage }) => !isOnPage)
        .slice(0, MOST_SHOWN)
        .map(({ key, text, detail, actions, isNews }) => (
          <div key={key} class="notice">
            <p>
              <b>{text}</b> {detail && <small>{detail}</small>}
            </p>
            <button
              type="button"
              class="dismiss"
              aria-label={say("social.dismiss")}
              onClick={() => {
                if (isNews) markRead([key]);
                else hidden.value = [...hidden.value, key];
              }}
            >
              ×
            </button>
            {actions}
          </div>
        ))}
    </section>
  );
}
