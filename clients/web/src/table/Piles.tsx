import { CardBacks } from "../cards/Card";
import type { View } from "../gen/bura/v1/game_pb";
import type { Table } from "../gen/bura/v1/table_pb";
import { say } from "../words";
import { Side } from "./Side";
import { sidesOf } from "./seating";

/** Only how many cards. Counting their points is the player's skill, or the coach's job. */
export function Piles({ table, view }: { table: Table; view: View }) {
  if (!view.handNumber) return null;
  // A name has no room here.
  const opponent = view.seat !== undefined && table.players.length === 2 && 1 - view.seat;
  return (
    <section class="piles" aria-label={say("table.piles")}>
      {sidesOf(view).map((side) => {
        const size = view.piles[side]?.size ?? 0;
        return (
          <div key={side} class="pile">
            <div role="img" aria-label={say("game.cardCount", { count: size })}>
              <CardBacks count={Math.min(3, Math.ceil(size / 4))} />
              {size > 0 && <b>{size}</b>}
            </div>
            <p>{side === opponent ? say("table.opponent") : <Side {...{ table, view, side }} />}</p>
          </div>
        );
      })}
    </section>
  );
}
