import { timestampFromMs } from "@bufbuild/protobuf/wkt";
import { useState } from "preact/hooks";
import { ask } from "../api/retrying";
import { newRequestId, tournaments } from "../api/services";
import { me } from "../api/session";
import { Admission } from "../gen/bura/v1/tournament_pb";
import { Choice, Field, Form, Switch } from "../parts/controls";
import { Menu } from "../parts/Menu";
import { Problem } from "../parts/Problem";
import { preferences } from "../preferences";
import { link, type Visit } from "../route";
import { useAction } from "../state/action";
import { ClockChoice } from "../terms/ClockChoice";
import { chosenRules, optionsToAsk } from "../terms/chosen-terms";
import { HouseRuleList } from "../terms/HouseRuleList";
import { RatedNotice } from "../terms/RatedNotice";
import { basicTermsText } from "../terms/terms-text";
import { type KeyIn, say, sayEnum } from "../words";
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
  return (
    <section class="sheet narrow centred">
      <h1>{say("tournaments.newOne")}</h1>
      <p>{say("tournaments.registerFirst")}</p>
      <a class="button" href={link("account")}>
        {say("account.takeName")}
      </a>
    </section>
  );
}

/** The terms are those in the top bar. */
export function MakePage() {
  const action = useAction();
  const [chosen, setChosen] = useState(DEFAULTS);
  const [complaint, setComplaint] = useState<KeyIn<"tournaments.complaints">>();
  const choose = (changes: Partial<typeof DEFAULTS>) => setChosen({ ...chosen, ...changes });
  if (me.value?.isGuest !== false) return <RegisterFirst />;

  /** The server refuses a bad name or start too, but only in English. */
  async function make(name: string, setTime: string, here: Visit): Promise<void> {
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
      onSend={(field) => action.run((here) => make(field("name").trim(), field("start"), here))}
    >
      <h1>{say("tournaments.newOne")}</h1>
      <Field label={say("tournaments.name")} name="name" maxLength={60} required />
      <p>
        {basicTermsText(chosenRules())}
        <br />
        <small>{say("tournaments.termsAbove")}</small>
      </p>
      <HouseRuleList rules={chosenRules()} />
      <ClockChoice isNeeded />
      <div class="filters">
        <Menu
          label={say("tournaments.start")}
          options={[
            [0, say("tournaments.now")],
            ...minuteOptions(MINUTES.wait, (length) => say("tournaments.after", { length })),
            [AT_SET_TIME, say("tournaments.atSetTime")],
          ]}
          value={chosen.wait}
          onChange={(wait) => choose({ wait })}
        />
        <Menu
          label={say("tournaments.length")}
          options={minuteOptions(MINUTES.length)}
          value={chosen.length}
          onChange={(length) => choose({ length })}
        />
        <Menu
          label={say("tournaments.timeToFinish")}
          options={minuteOptions(MINUTES.finish)}
          value={chosen.finish}
          onChange={(finish) => choose({ finish })}
        />
      </div>
      {chosen.wait === AT_SET_TIME && (
        <Field
          label={say("tournaments.setTime")}
          name="start"
          type="datetime-local"
          maxLength={32}
          required
        />
      )}
      <Choice
        label={say("tournaments.whoFinds")}
        isLabelShown
        options={[
          [false, say("tournaments.byLink")],
          [true, say("tournaments.public")],
        ]}
        value={chosen.public}
        onChange={(isPublic) => choose({ public: isPublic })}
      />
      <Choice
        label={say("tournaments.whoPlays")}
        isLabelShown
        options={ADMISSIONS.map((each) => [
          each,
          sayEnum("tournaments.admissions", Admission, each),
        ])}
        value={chosen.admission}
        onChange={(admission) => choose({ admission })}
      />
      <Switch name="rated" label={say("pages.filters.rated")} />
      <RatedNotice />
      {complaint && (
        <p class="problem" role="alert">
          {say(`tournaments.complaints.${complaint}`)}
        </p>
      )}
      <Problem error={action.error} />
      <button type="submit" class="primary" disabled={action.isBusy}>
        {say("tournaments.makeIt")}
      </button>
    </Form>
  );
}
