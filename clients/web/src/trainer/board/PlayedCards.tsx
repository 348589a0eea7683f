import { Chips } from "../../cards/Card";
import type { Trick, View } from "../../gen/bura/v1/game_pb";
import type { Table } from "../../gen/bura/v1/table_pb";
import { seatName } from "../../parts/names";
import { say } from "../../words";

/** Who laid what. The seat with the winning set is in bold. */
export function TrickLine({ table, trick }: { table: Table; trick: Trick }) {
  return (
    <p class="trick-line">
      {trick.plays.map((play) => (
        <span key={play} class={play.seat === trick.winningSeat ? "taker" : ""}>
          {seatName(table, play.seat)}: <Chips cards={play.cards} unseen={play.unseenCount} />
        </span>
      ))}
    </p>
  );
}

/** The hand's finished tricks, which a player who sat through them would remember. */
export function PlayedCards({ table, view }: { table: Table; view: View }) {
  if (!view.tricks.length) return null;
  return (
    <section class="panel played-cards">
      <h2>{say("trainer.tricksSoFar")}</h2>
      {view.tricks.map((trick) => (
        <TrickLine key={trick} {...{ table, trick }} />
      ))}
      <small>{say("trainer.takerInBold")}</small>
    </section>
  );
}
