import { Chips } from "../cards/Card";
import { Verb } from "../gen/bura/v1/game_pb";
import type { Table } from "../gen/bura/v1/table_pb";
import { seatName } from "../parts/names";
import { Scroller } from "../parts/Scroller";
import { type KeyIn, say, sayRich } from "../words";
import type { Line } from "./history";
import { callName, houseBura } from "./move-words";
import { HandVerdict } from "./Results";
import { sidesOf } from "./seating";

export function LineText({ line, table }: { line: Line; table: Table }) {
  switch (line.kind) {
    case "deal":
      return (
        <>
          {say("table.handNumber", { number: line.hand })} · {say("table.trump")}{" "}
          <Chips cards={line.trump ? [line.trump] : []} />
          {line.isCrawford && ` · ${say("house.crawfordHand")}`}
        </>
      );
    case "move": {
      const { seat, verb, cards, unseenCount } = line.move;
      if (verb === Verb.UNSPECIFIED) return null;
      const bura = verb === Verb.BURA && houseBura(line);
      const verbKey = Verb[verb] as KeyIn<"table.moveLines">;
      return (
        <>
          {sayRich(bura ? `house.buras.${bura}.line` : `table.moveLines.${verbKey}`, {
            name: <bdi>{seatName(table, seat)}</bdi>,
            call: <b>{callName(line.stake)}</b>,
            cards: <Chips cards={cards} unseen={unseenCount} />,
          })}{" "}
          {line.isForced && <i> {say("table.outOfTime")}</i>}
        </>
      );
    }
    case "accepted":
      return <>{say("table.callAccepted", { call: callName(line.stake) })}</>;
    case "taken":
      return <>{sayRich("table.takenLine", { name: <bdi>{seatName(table, line.seat)}</bdi> })}</>;
    case "result":
      return (
        <>
          <HandVerdict table={table} view={line.view} />
          {line.view.piles.some((pile) => pile.countedCards.length) && (
            <span class="count">
              {" "}
              (
              {sidesOf(line.view)
                .map((side) => line.view.piles[side]?.seenPoints ?? 0)
                .join(" : ")}
              )
            </span>
          )}
        </>
      );
  }
}

/** Also how a screen reader hears the game. */
export function Moves({ lines, table }: { lines: Line[]; table: Table }) {
  return (
    <section class="panel moves">
      <h2>{say("table.moves")}</h2>
      <Scroller label={say("table.moves")}>
        {lines.map((line) => (
          <p key={line.number} class={`line-${line.kind}`}>
            <LineText {...{ line, table }} />
          </p>
        ))}
      </Scroller>
    </section>
  );
}
