import type { View } from "../gen/bura/v1/game_pb";
import type { Table } from "../gen/bura/v1/table_pb";
import { say } from "../words";
import { callName } from "./move-words";
import { Side } from "./Side";
import { sidesOf } from "./seating";

export function Scoreboard({ table, view }: { table: Table; view: View }) {
  const stake = view.stake || 1;
  return (
    <>
      <section class="scoreboard" aria-label={say("table.score")}>
        {sidesOf(view).map((side) => (
          <p key={side} class={view.seat !== undefined && side === view.seat % 2 ? "own" : ""}>
            <span>
              <Side {...{ table, view, side }} />
            </span>
            <b key={view.score[side]}>{view.score[side] ?? 0}</b>
          </p>
        ))}
      </section>
      <p class={`stake ${stake > 1 ? "raised" : ""}`}>
        {view.crawfordHand ? (
          <span class="crawford">
            {say("house.crawford")} <small>{say("game.noRaises")}</small>
          </span>
        ) : (
          <span>{callName(stake) || say("table.stake")}</span>
        )}{" "}
        <b key={stake}>×{stake}</b>
      </p>
    </>
  );
}
