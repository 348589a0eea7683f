import { useState } from "preact/hooks";
import type { Report } from "../gen/bura/v1/admin_pb";
import { type Finding, FindingKind } from "../gen/bura/v1/moderation_pb";
import { link } from "../route";
import { tableAdmin } from "./admin-api";
import { type Deed, Grid, Pages, Panel, termsOf, timeText, Who, wordsOf } from "./parts";
import { Sanctioning } from "./Sanctioning";
import { Chat, Timeline } from "./Tables";

const REFRESH_MS = 10_000;

const sourceOf = ({ finding, table, reporterSeat }: Report) =>
  finding ? `screening: ${wordsOf(FindingKind[finding.kind])}` : table?.players[reporterSeat]?.name;

function Evidence({ finding }: { finding: Finding }) {
  return (
    <Panel title="What screening found">
      <p>
        A score of {finding.score.toFixed(1)}, where {finding.threshold.toFixed(1)} is reported.
        Matches: {finding.tableIds.length}.{" "}
        {finding.otherAccountId && (
          <Who id={finding.otherAccountId} name="See the other account." />
        )}
      </p>
      <Grid
        heads={["Where", "Move", "What is odd"]}
        rows={finding.decisions.map(({ tableId, hand, move, remark }, index) => [
          <a key={index} href={link("table", tableId)}>
            hand {hand}
          </a>,
          move,
          remark,
        ])}
      />
      <h3>What else could explain it</h3>
      <ul>
        {finding.otherExplanations.map((each) => (
          <li key={each}>{each}</li>
        ))}
      </ul>
    </Panel>
  );
}

function Chosen({ report }: { report: Report }) {
  const { id, table, finding, note } = report;
  const { accountId = "", name } = table?.players[report.reportedSeat] ?? {};
  const dismiss: Deed = async (field) => {
    await tableAdmin.dismissReport({ id, reason: field("reason") });
    return "The report is dismissed.";
  };
  return (
    <div class="stack">
      <Panel title="The report">
        <p>
          <Who id={accountId} name={name} />, reported by <bdi>{sourceOf(report)}</bdi> ·{" "}
          {termsOf(table)}
        </p>
        {note && <blockquote>{note}</blockquote>}
        <Sanctioning
          account={accountId}
          reportId={id}
          tableId={table?.rated || table?.tournament ? table.id : undefined}
          more={{ Dismiss: dismiss }}
        />
      </Panel>
      {finding && <Evidence finding={finding} />}
      <div class="cards">
        {!finding && <Chat messages={report.chat} table={table} />}
        <Timeline tableId={table?.id ?? ""} />
      </div>
    </div>
  );
}

export function Reports() {
  const [chosenId, choose] = useState("");
  return (
    <Pages
      read={(pageToken, options) => tableAdmin.listReports({ pageToken }, options)}
      refreshMs={REFRESH_MS}
    >
      {({ reports }) => {
        const chosen = reports.find(({ id }) => id === chosenId) ?? reports[0];
        if (!chosen) return <p class="quiet">No report is waiting.</p>;
        return (
          <div class="queue">
            <ul>
              {reports.map((report) => (
                <li key={report.id}>
                  <button
                    type="button"
                    aria-pressed={report === chosen}
                    onClick={() => choose(report.id)}
                  >
                    <bdi>{report.table?.players[report.reportedSeat]?.name}</bdi>
                    <small>
                      {timeText(report.madeAt)} · <bdi>{sourceOf(report)}</bdi>
                    </small>
                  </button>
                </li>
              ))}
            </ul>
            <Chosen key={chosen.id} report={chosen} />
          </div>
        );
      }}
    </Pages>
  );
}
