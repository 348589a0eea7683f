import type { ComponentChildren } from "preact";
import { RulesUnavailable } from "../api/refusals";
import { ask } from "../api/retrying";
import { getActivity, invitations, newRequestId } from "../api/services";
import { CardFace } from "../cards/Card";
import { codeOf, facesOf } from "../cards/cards";
import { Level, Variant } from "../gen/bura/v1/game_pb";
import { Choice, Field, Form, Switch } from "../parts/controls";
import { GuestName, getReadyToSit } from "../parts/GuestName";
import { GuestNotice } from "../parts/GuestNotice";
import { useAction, usePolled } from "../parts/hooks";
import { Problem } from "../parts/Problem";
import { prefer, preferences } from "../preferences";
import { fromHere, go, link } from "../route";
import { OnlineNow } from "../social/OnlineNow";
import { OpenTables } from "../social/OpenTables";
import { Unfinished } from "../social/Unfinished";
import { chosenRules, optionsToAsk } from "../terms/asking";
import { ClockChoice } from "../terms/ClockChoice";
import { areSameRules } from "../terms/differences";
import { RatedNotice } from "../terms/RatedNotice";
import { termsText } from "../terms/terms-text";
import { InLobby } from "../tournaments/InLobby";
import { LessonsInvitation } from "../trainer/LessonsInvitation";
import { words } from "../words";
import { openComputerTable } from "./play-computer";

const ACTIVITY_MS = 10_000;
const LEVELS = [Level.EASY, Level.NORMAL, Level.STRONG] as const;

/** Opens an invitation, and gives its code. */
async function invite(): Promise<string> {
  const options = { ...(await optionsToAsk()), listed: preferences.value.listed };
  const request = { options, requestId: newRequestId() };
  const { invitation } = await ask((call) => invitations.createInvitation(request, call));
  const code = invitation?.code ?? "";
  if (!areSameRules(options.rules, invitation?.options?.rules)) {
    // If this is lost, nobody else has the code.
    await ask((call) => invitations.leaveInvitation({ code }, call)).catch(() => {});
    throw new RulesUnavailable();
  }
  return code;
}

/** A friend's whole link does as well as the code that it ends with. */
function codeIn(text: string): string {
  return /#\/join\/([\w-]+)/.exec(text)?.[1] ?? text.trim();
}

export function Lobby() {
  const w = words.value;
  const { variant, level } = preferences.value;
  const rules = chosenRules();
  const shown = facesOf(variant === Variant.THREE_CARD ? "AH KH QH" : "AH 10H KH QH JH");
  return (
    <div class="lobby">
      <LessonsInvitation />
      <section class="welcome">
        <div>
          <h1>{w.variantTitles[variant]}</h1>
          <p>{w.variantBlurb(rules)}</p>
          <p class="chosen-terms">{termsText(rules)}</p>
          <p>
            <a href={link("how")}>{w.pages.how} →</a>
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
        <Way text={w.ways.computer} start={async () => ["table", await openComputerTable()]}>
          <Choice
            label={w.level}
            options={LEVELS.map((each) => [each, w.levels[each] ?? ""])}
            value={level}
            onChange={(chosen) => prefer({ level: chosen })}
          />
        </Way>
        <Way
          text={w.ways.queue}
          start={async (field) => ["queue", newRequestId(), field("partner").trim()]}
        >
          <Switch name="rated" label={w.ratedNoCoach} />
          <RatedNotice />
          <Switch name="bots" label={w.social.meetBots} />
          {variant === Variant.TWO_VS_TWO && (
            <Field label={w.partnerCode} name="partner" maxLength={64} placeholder={w.optional} />
          )}
        </Way>
        <Way text={w.ways.friends} start={async () => ["join", await invite()]}>
          <ClockChoice />
          <Switch name="listed" label={w.social.listInLobby} />
          <Switch name="public" label={w.letOthersWatch} />
        </Way>
      </div>
      <div class="ways company">
        <OpenTables />
        <InLobby />
        <OnlineNow />
      </div>
      <footer class="row spread">
        <Form class="row joined" onSend={(field) => go("join", codeIn(field("code")))}>
          <Field label={w.haveCode} name="code" maxLength={2000} required />
          <button type="submit">{w.join}</button>
        </Form>
        <Activity />
      </footer>
    </div>
  );
}

interface WayProps {
  text: { title: string; blurb: string; button: string };
  /** Gives the page to go to. */
  start(field: (name: string) => string): Promise<string[]>;
  children: ComponentChildren;
}

function Way({ text, start, children }: WayProps) {
  const action = useAction();
  return (
    <Form
      class="way"
      onSend={(field) =>
        action.run(async () => {
          const here = fromHere();
          await getReadyToSit();
          here.go(...(await start(field)));
        })
      }
    >
      <h2>{text.title}</h2>
      <p class="quiet">{text.blurb}</p>
      {children}
      <Problem error={action.error} />
      <button type="submit" class="primary" disabled={action.isBusy}>
        {text.button}
      </button>
    </Form>
  );
}

function Activity() {
  const w = words.value;
  const activity = usePolled((signal) => getActivity({}, { signal }), 0, ACTIVITY_MS);
  if (!activity) return null;
  if (activity.maintenance) {
    return (
      <p class="problem">
        {w.maintenance} {activity.notice}
      </p>
    );
  }
  return <p class="quiet">{w.activity(activity.playersPlaying, activity.playersWaiting)}</p>;
}
