import { timestampFromMs } from "@bufbuild/protobuf/wkt";
import { useState } from "preact/hooks";
import { ask } from "../api/retrying";
import { newRequestId, tournaments } from "../api/services";
import { me } from "../api/session";
import { Admission } from "../gen/bura/v1/tournament_pb";
import { Menu } from "../pages/MatchFilters";
import { Choice, Field, Form, Switch } from "../parts/controls";
import { useAction } from "../parts/hooks";
import { Problem } from "../parts/Problem";
import { preferences } from "../preferences";
import { fromHere, link } from "../route";
import { chosenRules, optionsToAsk } from "../terms/asking";
import { ClockChoice } from "../terms/ClockChoice";
import { HouseRuleList } from "../terms/HouseRuleList";
import { RatedNotice } from "../terms/RatedNotice";
import { basicTermsText } from "../terms/terms-text";
import { words } from "../words";
import { listTournaments } from "./listing";
import { DAY_MS, lengthText } from "./time";

const MOST_DAYS_AHEAD = 30;
const AT_SET_TIME = -1;
const MINUTES = {
  wait: [2, 5, 10, 15, 30, 60],
  length: [5, 10, 20, 30, 45, 60, 90, 120, 180, 240, 360, 720],
  finish: [2, 5, 10, 20, 30, 60],
};
const ADMISSIONS = [Admission.PEOPLE, Admission.BOTS, Admission.BOTH];
const DEFAULTS = { wait: 5, length: 60, finish: 10, public: false, admission: Admission.PEOPLE };

function minuteOptions(minutes: number[], text = (length: string) => length): [number, string][] {
  return minutes.map((count) => [count, text(lengthText(count * 60))]);
}

function RegisterFirst() {
  const w = words.value;
  return (
    <section class="sheet narrow centred">
      <h1>{w.tournaments.newOne}</h1>
      <p>{w.tournaments.registerFirst}</p>
      <a class="button" href={link("account")}>
        {w.takeName}
      </a>
    </section>
  );
}

/** The terms are those in the top bar. */
export function MakePage() {
  const w = words.value;
  const t = w.tournaments;
  const action = useAction();
  const [chosen, setChosen] = useState(DEFAULTS);
  const [complaint, setComplaint] = useState<keyof typeof t.complaints>();
  const choose = (changes: Partial<typeof DEFAULTS>) => setChosen({ ...chosen, ...changes });
  if (me.value?.isGuest !== false) return <RegisterFirst />;

  /** The server refuses a bad name or start too, but only in English. */
  async function make(name: string, setTime: string): Promise<void> {
    const here = fromHere();
    setComplaint(undefined);
    if (!name) return setComplaint("noName");
    const now = (await listTournaments({ pageSize: 1 })).clock();
    const start = chosen.wait === AT_SET_TIME ? Date.parse(setTime) : now + chosen.wait * 60_000;
    if (!(start >= now)) return setComplaint("passed");
    if (start > now + MOST_DAYS_AHEAD * DAY_MS) return setComplaint("tooFar");
    const { rules, clock } = await optionsToAsk();
    const options = {
      name,
      rules,
      clock,
      rated: preferences.value.rated,
      public: chosen.public,
      admission: chosen.admission,
      startsAt: chosen.wait ? timestampFromMs(Math.round(start)) : undefined,
      lengthSeconds: chosen.length * 60,
      finishSeconds: chosen.finish * 60,
    };
    const request = { options, requestId: newRequestId() };
    const { tournament } = await ask((call) => tournaments.createTournament(request, call));
    here.moveOn("tournament", tournament?.code ?? "");
  }

  return (
    <Form
      class="sheet narrow new-tournament"
      onSend={(field) => action.run(() => make(field("name").trim(), field("start")))}
    >
      <h1>{t.newOne}</h1>
      <Field label={t.name} name="name" maxLength={60} required />
      <p>
        {basicTermsText(chosenRules())}
        <br />
        <small>{t.termsAbove}</small>
      </p>
      <HouseRuleList rules={chosenRules()} />
      <ClockChoice isNeeded />
      <div class="filters">
        <Menu
          label={t.start}
          options={[
            [0, t.now],
            ...minuteOptions(MINUTES.wait, t.after),
            [AT_SET_TIME, t.atSetTime],
          ]}
          value={chosen.wait}
          onChange={(wait) => choose({ wait })}
        />
        <Menu
          label={t.length}
          options={minuteOptions(MINUTES.length)}
          value={chosen.length}
          onChange={(length) => choose({ length })}
        />
        <Menu
          label={t.timeToFinish}
          options={minuteOptions(MINUTES.finish)}
          value={chosen.finish}
          onChange={(finish) => choose({ finish })}
        />
      </div>
      {chosen.wait === AT_SET_TIME && (
        <Field label={t.setTime} name="start" type="datetime-local" maxLength={32} required />
      )}
      <Choice
        label={t.whoFinds}
        isLabelShown
        options={[
          [false, t.byLink],
          [true, t.public],
        ]}
        value={chosen.public}
        onChange={(isPublic) => choose({ public: isPublic })}
      />
      <Choice
        label={t.whoPlays}
        isLabelShown
        options={ADMISSIONS.map((each) => [each, t.admissions[each] ?? ""])}
        value={chosen.admission}
        onChange={(admission) => choose({ admission })}
      />
      <Switch name="rated" label={w.filters.rated} />
      <RatedNotice />
      {complaint && (
        <p class="problem" role="alert">
          {t.complaints[complaint]}
        </p>
      )}
      <Problem error={action.error} />
      <button type="submit" class="primary" disabled={action.isBusy}>
        {t.makeIt}
      </button>
    </Form>
  );
}
