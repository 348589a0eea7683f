import { timestampDate } from "@bufbuild/protobuf/wkt";
import { codeOf } from "../cards/cards";
import { type TimelineEvent, TimelineEventKind } from "../gen/bura/v1/admin_pb";
import { MatchEnd, Verb } from "../gen/bura/v1/game_pb";
import type { ListedTable } from "../gen/bura/v1/matchmaker_pb";
import { type ChatMessage, MoveOrigin, type Table } from "../gen/bura/v1/table_pb";
import { link } from "../route";
import { admin, tableAdmin, useRead } from "./admin-api";
import {
  Act,
  type Deed,
  Grid,
  Loading,
  Pages,
  Panel,
  Seats,
  termsOf,
  timeText,
  wordsOf,
} from "./parts";

const REFRESH_MS = 3000;

function eventText({ kind, move, origin, handNumber }: TimelineEvent): string {
  if (kind === TimelineEventKind.DEALT) return `hand ${handNumber} is dealt`;
  if (!move) return wordsOf(TimelineEventKind[kind]);
  const by = origin === MoveOrigin.PLAYER ? "" : `(${wordsOf(MoveOrigin[origin])})`;
  return [
    wordsOf(Verb[move.verb]),
    ...move.cards.map(codeOf),
    "? ".repeat(move.unseenCount),
    by,
  ].join(" ");
}

export function Timeline({ tableId, refreshMs }: { tableId: string; refreshMs?: number }) {
  const { answer, error } = useRead(
    (options) => tableAdmin.getTimeline({ tableId }, options),
    [tableId],
    refreshMs,
  );
  if (!answer) return <Loading error={error} />;
  const { table, events, score, result } = answer;
  return (
    <Panel title="The match">
      <p>
        <Seats table={table} /> · {score.join(" : ")} ·{" "}
        {result ? wordsOf(MatchEnd[result.end]) : "in play"}
      </p>
      {/* biome-ignore lint/a11y/noNoninteractiveTabindex: the keyboard must be able to scroll it */}
      <div class="long" tabIndex={0}>
        <Grid
          heads={["Time", "Who", "What"]}
          rows={events.map((event, index) => [
            event.at && timestampDate(event.at).toLocaleTimeString("en-GB"),
            <bdi key={index}>{table?.players[event.seat ?? -1]?.name}</bdi>,
            eventText(event),
          ])}
        />
      </div>
    </Panel>
  );
}

export function Chat({ messages, table }: { messages: ChatMessage[]; table: Table | undefined }) {
  const rows = messages.map(({ seat, text }) =>
    [table?.players[seat]?.name, text].map((each, index) => <bdi key={index}>{each}</bdi>),
  );
  return (
    <Panel title="The chat">
      <Grid heads={["Who", "Message"]} rows={rows} />
    </Panel>
  );
}

export function TableList({ tables }: { tables: ListedTable[] }) {
  return (
    <Grid
      heads={["Table", "Players", "Opened"]}
      rows={tables.map(({ table, openedAt }) => [
        <a key="table" href={link("table", table?.id ?? "")}>
          {termsOf(table)}
        </a>,
        <Seats key="seats" table={table} />,
        timeText(openedAt),
      ])}
    />
  );
}

export function Tables() {
  return (
    <Panel title="Live tables">
      <Pages
        read={(pageToken, options) => admin.listTables({ pageToken }, options)}
        refreshMs={REFRESH_MS}
      >
        {({ tables }) => <TableList tables={tables} />}
      </Pages>
    </Panel>
  );
}

export function OneTable({ id: tableId }: { id: string }) {
  const { answer, error } = useRead(
    (options) => tableAdmin.inspectTable({ tableId }, options),
    [tableId],
    REFRESH_MS,
  );
  if (!answer) return <Loading error={error} />;
  const { table, view } = answer.snapshot ?? {};
  const away = table?.players.filter(
    (each, seat) => !each.computer && !answer.presence?.seats[seat]?.connected,
  );
  const end: Deed = async (field) => {
    await tableAdmin.endTable({ tableId, reason: field("reason") });
    return "The match is cancelled, and counts for nothing.";
  };
  return (
    <>
      {!view?.matchResult && (
        <Panel title={termsOf(table)}>
          <p>
            Hidden cards stay hidden until it is over. Away:{" "}
            <bdi>{away?.map(({ name }) => name).join(", ") || "nobody"}</bdi>.
          </p>
          <Act deeds={{ "End the match": end }} />
        </Panel>
      )}
      <div class="cards">
        <Timeline tableId={tableId} refreshMs={view?.matchResult ? undefined : REFRESH_MS} />
        <Chat messages={answer.chat} table={table} />
      </div>
    </>
  );
}
