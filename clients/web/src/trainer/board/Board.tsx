import type { ComponentChildren } from "preact";
import { CardBacks, CardFace, Chips } from "../../cards/Card";
import { arranged, codeOf, type Face } from "../../cards/cards";
import { Verb, type View } from "../../gen/bura/v1/game_pb";
import type { Table } from "../../gen/bura/v1/table_pb";
import { seatName } from "../../parts/names";
import type { Frame } from "../../table/frames";
import { exclamation, shoutedCall } from "../../table/move-words";
import { Piles } from "../../table/Piles";
import { Scoreboard } from "../../table/Scoreboard";
import { Stock } from "../../table/Stock";
import { placeOf, sidesOf } from "../../table/seating";
import { Trick } from "../../table/Trick";
import { say } from "../../words";

const ANSWERS = [Verb.ACCEPT, Verb.FOLD, Verb.DECLARE];

interface Props {
  table: Table;
  frame: Frame;
  hidesPoints?: boolean;
  /** Whether the seat is not the reader's, so that its side goes by name and not as "you". */
  isVisiting?: boolean;
  /** By seat, with all cards open. */
  held?: Face[][];
  /** The viewer's hand and the buttons. */
  children: ComponentChildren;
}

/** A position to study. It has no clocks, and no prompt that could give an answer away. */
export function Board({ table, frame, hidesPoints, isVisiting, held, children }: Props) {
  const { view } = frame;
  const seats = table.players.length;
  const sides = isVisiting ? { ...view, seat: undefined } : view;
  return (
    <div class={`rim board-for-${seats}`}>
      <div class={`felt board for-${seats}`}>
        <Scoreboard table={table} view={sides} />
        {[...table.players.keys()].map(
          (seat) =>
            seat !== view.seat && (
              <OtherSeat key={seat} {...{ table, frame, seat }} cards={held?.[seat]} />
            ),
        )}
        <Stock view={view} />
        <Trick {...frame} seats={seats} />
        <Piles table={table} view={sides} />
        <p class="prompt">{!hidesPoints && <Points view={sides} />}</p>
        {children}
      </div>
    </div>
  );
}

function Points({ view }: { view: View }) {
  const isPartial = view.piles.some((pile) => pile.unseenCount);
  const points = sidesOf(view).map((side) => view.piles[side]?.seenPoints ?? 0);
  return (
    <span>
      {isPartial ? say("advice.pointsSeen") : say("advice.pointsTaken")} <b>{points.join(" : ")}</b>
    </span>
  );
}

function OtherSeat(props: Pick<Props, "table" | "frame"> & { seat: number; cards?: Face[] }) {
  const { table, frame, seat, cards } = props;
  const { view, move } = frame;
  const size = view.handSizes[seat] ?? 0;
  const call = view.callUnanswered && !view.handResult ? view.calls.at(-1) : undefined;
  const said = move?.seat === seat && ANSWERS.includes(move.verb) && exclamation(move.verb, view);
  const shout = call?.seat === seat ? shoutedCall(call.stake) : said;
  const place = placeOf(seat, view, table.players.length);
  return (
    <div class={`seat ${place} ${view.seatsToAct.includes(seat) ? "to-act" : ""}`}>
      {cards ? (
        <div class="open-cards">
          {arranged(cards, view.trumpCard?.suit).map((card) => (
            <CardFace key={codeOf(card)} card={card} />
          ))}
          <Chips cards={cards} />
        </div>
      ) : (
        <div class="held" role="img" aria-label={say("game.cardCount", { count: size })}>
          <CardBacks count={size} />
        </div>
      )}
      <div class="plate">
        <div>
          <bdi>{seatName(table, seat)}</bdi>
        </div>
        {shout && <p class="bubble shout">{shout}</p>}
      </div>
    </div>
  );
}
