import type { ComponentChildren } from "preact";
import { ask } from "../api/retrying";
import { tables } from "../api/services";
import { Sun } from "../cards/Card";
import type { Face } from "../cards/cards";
import type { Table } from "../gen/bura/v1/table_pb";
import { Problem } from "../parts/Problem";
import { useAction } from "../state/action";
import { say } from "../words";
import { Absence } from "./Absence";
import { Celebration } from "./Celebration";
import type { Frame } from "./frames";
import type { LiveTable } from "./live-table";
import { Piles } from "./Piles";
import { Prompt } from "./Prompt";
import { HandResult, MatchResult } from "./Results";
import { Scoreboard } from "./Scoreboard";
import { Seat } from "./Seat";
import { Stock } from "./Stock";
import { Trick } from "./Trick";

interface Props {
  live: LiveTable;
  table: Table;
  frame: Frame;
  picks: Face[];
  hidesPiles: boolean;
  children: ComponentChildren;
}

export function Felt({ live, table, frame, picks, hidesPiles, children }: Props) {
  const { view, moment } = frame;
  const seats = table.players.length;
  const hasStandIn = view.seat !== undefined && live.presence.value[view.seat]?.standIn;
  const winner = (view.matchResult ?? view.handResult)?.winningSide;
  const hasWon = view.seat !== undefined && winner === view.seat % 2;
  return (
    <div class="rim">
      <div class={`felt for-${seats}`} data-version={view.position?.version}>
        <svg class="emblem" viewBox="-25 -25 50 50" aria-hidden="true">
          <Sun />
        </svg>
        <Scoreboard {...{ table, view }} />
        {[...table.players.keys()].map((seat) => (
          <Seat key={seat} {...{ live, table, frame, seat }} />
        ))}
        <Stock view={view} />
        <Trick {...frame} trick={moment === "result" ? undefined : frame.trick} seats={seats} />
        {!hidesPiles && <Piles {...{ table, view }} />}
        <Prompt {...{ live, table, frame, picks }} />
        {children}
        {hasWon && <Celebration of={view.matchResult ? "match" : "hand"} />}
        <Absence {...{ live, table, view }} />
        {view.matchResult ? (
          <MatchResult {...{ table, view }} />
        ) : hasStandIn ? (
          <StandIn tableId={table.id} />
        ) : (
          moment === "result" && (
            <HandResult {...{ table, view }} onContinue={live.framePlayer.skip} />
          )
        )}
      </div>
    </div>
  );
}

function StandIn({ tableId }: { tableId: string }) {
  const action = useAction();
  const reclaim = () => ask((options) => tables.reclaimSeat({ tableId }, options));
  return (
    <div class="plaque">
      <p role="alert">{say("table.computerHasYourSeat")}</p>
      <button type="button" class="primary" onClick={() => action.run(reclaim)}>
        {say("table.reclaimSeat")}
      </button>
      <Problem error={action.error} />
    </div>
  );
}
