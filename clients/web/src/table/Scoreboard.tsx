import type { View } from "../gen/bura/v1/game_pb";
import type { Table } from "../gen/bura/v1/table_pb";
import { words } from "../words";
import { Side } from "./Side";
import { sidesOf } from "./seating";

export function Scoreboard({ table, view }: { table: Table; view: View }) {
  const w = words.value;
  const stake = view.stake || 1;
  return (
    <>
      <section class="scoreboard" aria-label={w.score}>
        {sidesOf(view).map((side) => (
          <p key={side} class={view.seat !== undefined && side === view.seat % 2 ? "own" : ""}>
            <span>
              <Side {...{ table, view, side }} />
            </span>
            <b>{view.score[side] ?? 0}</b>
          </p>
        ))}
      </section>
      <p class={`stake ${stake > 1 ? "raised" : ""}`}>
        {view.crawfordHand ? (
          <span class="crawford">
            {w.house.crawford} <small>{w.noRaises}</small>
          </span>
        ) : (
          <span>{w.calls[stake] ?? w.stake}</span>
        )}{" "}
        <b key={stake}>×{stake}</b>
      </p>
    </>
  );
}
