import { timestampFromMs } from "@bufbuild/protobuf/wkt";
import { getActivity, newRequestId } from "../api/services";
import { admin, archiveAdmin, isOperator, useRead } from "./admin-api";
import { Act, type Deed, Failure, Grid, Input, Panel, timeText } from "./parts";

const HOUR_MS = 3_600_000;
const LANGUAGES = { en: "In English", ka: "In Georgian", ru: "In Russian" };

const announce: Deed = async (field) => {
  const starts = field("start") ? new Date(field("start")).getTime() : Date.now();
  const pairs = [
    ...Object.keys(LANGUAGES).map((code) => [code, field(code)]),
    [field("code"), field("other")],
  ];
  const announcement = {
    texts: Object.fromEntries(pairs.filter(([, text]) => text)),
    startsAt: timestampFromMs(starts),
    endsAt: timestampFromMs(starts + Number(field("hours")) * HOUR_MS),
  };
  await admin.createAnnouncement({ announcement, requestId: newRequestId() });
  return "It is announced.";
};

function Announcements() {
  const { answer, error } = useRead((options) => admin.listAnnouncements({}, options));
  const takeDown =
    (id: string): Deed =>
    async (field) => {
      await admin.deleteAnnouncement({ id, reason: field("reason") });
      return "The announcement is taken down.";
    };
  return (
    <Panel title="Announcements">
      <Failure error={error} />
      {answer?.announcements.map(({ id, texts, startsAt, endsAt }) => (
        <div key={id} class="stack">
          <small>
            {timeText(startsAt)} to {timeText(endsAt)}
          </small>
          {Object.entries(texts).map(([lang, text]) => (
            <blockquote key={lang} lang={lang}>
              {text}
            </blockquote>
          ))}
          {isOperator() && <Act deeds={{ "Take down": takeDown(id) }} />}
        </div>
      ))}
      {answer?.announcements.length === 0 && <p class="quiet">None.</p>}
      {isOperator() && (
        <Act why={false} deeds={{ Announce: announce }}>
          {Object.entries(LANGUAGES).map(([code, label]) => (
            <Input key={code} label={label} name={code} maxLength={300} />
          ))}
          <Input label="Another language's code" name="code" maxLength={12} />
          <Input label="In that language" name="other" maxLength={300} />
          <Input label="Start, if not now" name="start" type="datetime-local" />
          <Input label="Hours" name="hours" type="number" defaultValue="24" required />
        </Act>
      )}
    </Panel>
  );
}

function Maintenance() {
  const { answer } = useRead((options) => getActivity({}, options));
  const turn =
    (on: boolean): Deed =>
    async (field) => {
      const { liveTables } = await admin.setMaintenance({ on, notice: field("notice") });
      return `Maintenance is ${on ? "on" : "off"}. Live tables: ${liveTables}.`;
    };
  if (!answer) return null;
  return (
    <Panel title="Maintenance">
      <p>
        {answer.maintenance
          ? `New matches are stopped. ${answer.notice}`
          : "New matches can start."}
      </p>
      {isOperator() && (
        <Act
          why={false}
          deeds={
            answer.maintenance
              ? { "Allow new matches": turn(false) }
              : { "Stop new matches": turn(true) }
          }
        >
          <Input label="What players are told" name="notice" maxLength={200} />
        </Act>
      )}
    </Panel>
  );
}

function BlockedWords() {
  const { answer, error } = useRead((options) => admin.getBlockedWords({}, options));
  const save: Deed = async (field) => {
    const words = field("words").split(/\s+/);
    return `Blocked words: ${(await admin.setBlockedWords({ words, reason: field("reason") })).count}.`;
  };
  return (
    <Panel title="Blocked words">
      <Failure error={error} />
      {answer && (
        <Act why={isOperator() && "Why"} deeds={{ "Save the words": isOperator() && save }}>
          <label class="field">
            <span>A whole word on each line. A * allows more on its side.</span>
            <textarea
              name="words"
              rows={6}
              readOnly={!isOperator()}
              defaultValue={answer.words.join("\n")}
            />
          </label>
        </Act>
      )}
    </Panel>
  );
}

function Webhooks() {
  const { answer, error } = useRead((options) => archiveAdmin.listWebhooks({}, options));
  const retry: Deed = async () =>
    `Deliveries due again: ${(await archiveAdmin.retryWebhooks({})).deliveries}.`;
  const webhooks = answer?.webhooks ?? [];
  return (
    <Panel title="Webhooks">
      <Failure error={error} />
      <Grid
        heads={["Address", "Waiting", "Abandoned", "Last failure"]}
        rows={webhooks.map((each) => [
          each.origin || each.id,
          String(each.waiting),
          String(each.abandoned),
          each.failures[0]?.error,
        ])}
      />
      <Act why={false} deeds={{ "Retry them now": webhooks.length > 0 && retry }} />
    </Panel>
  );
}

export function Site() {
  return (
    <>
      <Announcements />
      <div class="cards">
        <Maintenance />
        <BlockedWords />
        {isOperator() && <Webhooks />}
      </div>
    </>
  );
}
