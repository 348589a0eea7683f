import { Chips } from "../cards/Card";
import { Verb } from "../gen/bura/v1/game_pb";
import type { Table } from "../gen/bura/v1/table_pb";
import { seatName } from "../parts/names";
import { Scroller } from "../parts/Scroller";
import { words } from "../words";
import type { Line } from "./history";
import { moveWords } from "./move-words";
import { HandVerdict } from "./Results";

export function LineText({ line, table }: { line: Line; table: Table }) {
  const w = words.value;
  switch (line.kind) {
    case "deal":
      return (
        <>
          {w.handNumber(line.hand)} · {w.trump} <Chips cards={line.trump ? [line.trump] : []} />
          {line.isCrawford && ` · ${w.house.crawfordHand}`}
        </>
      );
    case "move": {
      const { seat, verb, cards, unseenCount } = line.move;
      return (
        <>
          <bdi>{seatName(table, seat)}</bdi> {moveWords(line).tags[verb]}{" "}
          {verb === Verb.RAISE && <b>{w.calls[line.stake]}</b>}
          <Chips cards={cards} unseen={unseenCount} /> {line.isForced && <i>{w.outOfTime}</i>}
        </>
      );
    }
    case "accepted":
      return <>{w.callAccepted(w.calls[line.stake] ?? "")}</>;
    case "taken":
      return (
        <>
          <bdi>{seatName(table, line.seat)}</bdi> {w.takes}
        </>
      );
    case "result":
      return <HandVerdict table={table} view={line.view} />;
  }
}

/** Also how a screen reader hears the game. */
export function Moves({ lines, table }: { lines: Line[]; table: Table }) {
  const w = words.value;
  return (
    <section class="panel moves">
      <h2>{w.moves}</h2>
      <Scroller label={w.moves}>
        {lines.map((line) => (
          <p key={line.number} class={`line-${line.kind}`}>
            <LineText {...{ line, table }} />
          </p>
        ))}
      </Scroller>
    </section>
  );
}
