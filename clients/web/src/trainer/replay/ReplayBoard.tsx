import type { ComponentChildren } from "preact";
import { CardFace } from "../../cards/Card";
import { arranged, codeOf, type Face } from "../../cards/cards";
import type { View } from "../../gen/bura/v1/game_pb";
import type { Event, Table } from "../../gen/bura/v1/table_pb";
import { seatName } from "../../parts/names";
import { type Frame, stillFrame } from "../../table/frames";
import { Board } from "../board/Board";

/** A trick stays on the table with the move that finished it. */
function frameOf({ kind }: Event, view: View): Frame {
  const { move, finishedTrick: trick } = kind.case === "moveMade" ? kind.value : {};
  return {
    ...stillFrame(view),
    move,
    ...(trick ? { trick, moment: "taken" } : { moment: "play" }),
  };
}

interface Props {
  table: Table;
  event: Event;
  view: View;
  isVisiting: boolean;
  held?: Face[][];
  children: ComponentChildren;
}

/** One position of a finished match, with the cards of the seat that it is seen from. */
export function ReplayBoard({ event, view, children, ...board }: Props) {
  return (
    <Board {...board} frame={frameOf(event, view)}>
      <section class="hand fan" aria-label={seatName(board.table, view.seat ?? 0)}>
        {arranged(view.cards, view.trumpCard?.suit).map((card) => (
          <span key={codeOf(card)}>
            <CardFace card={card} />
          </span>
        ))}
      </section>
      {children}
    </Board>
  );
}
