import type { ComponentChildren } from "preact";
import { ask } from "../api/retrying";
import { getActivity, invitations, newRequestId } from "../api/services";
import { CardFace } from "../cards/Card";
import { codeOf, facesOf } from "../cards/cards";
import { Level, type Rules, Throws, Variant } from "../gen/bura/v1/game_pb";
import { Choice, Field, Form, Switch } from "../parts/controls";
import { GuestName, getReadyToSit } from "../parts/GuestName";
import { GuestNotice } from "../parts/GuestNotice";
import { Problem } from "../parts/Problem";
import { prefer, preferences } from "../preferences";
import { go, link } from "../route";
import { OnlineNow } from "../social/OnlineNow";
import { OpenTables } from "../social/OpenTables";
import { Unfinished } from "../social/Unfinished";
import { useAction } from "../state/action";
import { useQuery } from "../state/query";
import { ClockChoice } from "../terms/ClockChoice";
import { chosenRules, optionsToAsk } from "../terms/chosen-terms";
import { RatedNotice } from "../terms/RatedNotice";
import { termsText } from "../terms/terms-text";
import { InLobby } from "../tournaments/InLobby";
import { LessonsInvitation } from "../trainer/LessonsInvitation";
import { say, sayEnum } from "../words";
import { openComputerTable } from "./play-computer";

const ACTIVITY_MS = 10_000;
const LEVELS = [Level.EASY, Level.NORMAL, Level.STRONG] as const;

/** Opens an invitation, and gives its code. */
async function invite(): Promise<string> {
  const options = { ...(await optionsToAsk()), listed: preferences.value.listed };
  const request = { options, requestId: newRequestId() };
  const { invitation } = await ask((call) => invitations.createInvitation(request, call));
  return invitation?.code ?? "";
}

/** A friend's whole link does as well as the code that it ends with. */
function codeIn(text: string): string {
  return /#\/join\/([\w-]+)/.exec(text)?.[1] ?? text.trim();
}

function variantBlurb({ variant, deck, throws }: Rules): string {
  if (variant === Variant.TWO_VS_TWO) return say("pages.variantBlurbs.pairs");
  if (variant === Variant.THREE_CARD) {
    return deck === 36
      ? say("pages.variantBlurbs.threeCardOf36")
      : say("pages.variantBlurbs.threeCard");
  }
  return throws === Throws.CLOSED
    ? say("pages.variantBlurbs.fiveCardClosed")
    : say("pages.variantBlurbs.fiveCard");
}

export function Lobby() {
  const { variant, level } = preferences.value;
  const rules = chosenRules();
  const shown = facesOf(variant === Variant.THREE_CARD ? "AH KH QH" : "AH 10H KH QH JH");
  return (
    <div class="lobby">
      <LessonsInvitation />
      <section class="welcome">
        <div>
          <h1>{sayEnum("pages.variantTitles", Variant, variant)}</h1>
          <p>{variantBlurb(rules)}</p>
          <p class="chosen-terms">{termsText(rules)}</p>
          <p>
            <a href={link("how")}>{say("pages.titles.how")} →</a>
          </p>
          <GuestName />
        </div>
        <div class="fan" aria-hidden="true">
          {shown.map((card, index) => (
            <span key={codeOf(card)} style={{ "--offset": index - (shown.length - 1) / 2 }}>
              <CardFace card={card} />
            </span>
          ))}
        </div>
      </section>
      <Unfinished />
      <GuestNotice />
      <div class="ways">
        <StartForm way="computer" start={async () => ["table", await openComputerTable()]}>
          <Choice
            label={say("game.level")}
            options={LEVELS.map((each) => [each, sayEnum("game.levels", Level, each)])}
            value={level}
            onChange={(chosen) => prefer({ level: chosen })}
          />
        </StartForm>
        <StartForm
          way="queue"
          start={async (field) => ["queue", newRequestId(), field("partner").trim()]}
        >
          <Switch name="rated" label={say("pages.ratedNoCoach")} />
          <RatedNotice />
          <Switch name="bots" label={say("social.meetBots")} />
          {variant === Variant.TWO_VS_TWO && (
            <Field
              label={say("pages.partnerCode")}
              name="partner"
              maxLength={64}
              placeholder={say("pages.optional")}
            />
          )}
        </StartForm>
        <StartForm way="friends" start={async () => ["join", await invite()]}>
          <ClockChoice />
          <Switch name="listed" label={say("social.listInLobby")} />
          <Switch name="public" label={say("pages.letOthersWatch")} />
        </StartForm>
      </div>
      <div class="ways company">
        <OpenTables />
        <InLobby />
        <OnlineNow />
      </div>
      <footer class="row spread">
        <Form class="row joined" onSend={(field) => go("join", codeIn(field("code")))}>
          <Field label={say("pages.haveCode")} name="code" maxLength={2000} required />
          <button type="submit">{say("pages.join")}</button>
        </Form>
        <Activity />
      </footer>
    </div>
  );
}

interface StartFormProps {
  way: "computer" | "queue" | "friends";
  /** Gives the page to go to. */
  start(field: (name: string) => string): Promise<string[]>;
  children: ComponentChildren;
}

function StartForm({ way, start, children }: StartFormProps) {
  const action = useAction();
  return (
    <Form
      class="way"
      onSend={(field) =>
        action.run(async (here) => {
          await getReadyToSit();
          here.go(...(await start(field)));
        })
      }
    >
      <h2>{say(`pages.ways.${way}.title`)}</h2>
      <p class="quiet">{say(`pages.ways.${way}.blurb`)}</p>
      {children}
      <Problem error={action.error} />
      <button type="submit" class="primary" disabled={action.isBusy}>
        {say(`pages.ways.${way}.button`)}
      </button>
    </Form>
  );
}

function Activity() {
  const activity = useQuery((signal) => getActivity({}, { signal }), [], {
    refreshMs: ACTIVITY_MS,
  }).answer;
  if (!activity) return null;
  if (activity.maintenance) {
    return (
      <p class="problem">
        {say("pages.maintenance")} {activity.notice}
      </p>
    );
  }
  return (
    <p class="quiet">
      {say("pages.activity", {
        playing: activity.playersPlaying,
        waiting: activity.playersWaiting,
      })}
    </p>
  );
}
