import type { Signal } from "@preact/signals";
import type { ComponentChildren } from "preact";
import { Chips } from "../../cards/Card";
import type { Face } from "../../cards/cards";
import { useAdvice } from "../../coach/advice";
import { BestMoves } from "../../coach/BestMoves";
import { Outlook } from "../../coach/Outlook";
import type { AdviseFromMovesResponse } from "../../gen/bura/v1/coach_pb";
import { type Move, Verb, type View } from "../../gen/bura/v1/game_pb";
import { Controls } from "../../table/Controls";
import { shoutedCall } from "../../table/move-words";
import { sidesOf } from "../../table/seating";
import { say } from "../../words";
import { PlayedCards, TrickLine } from "../board/PlayedCards";
import { tableForPosition } from "../board/table-for-position";
import { HandOutcome } from "../board/Verdict";
import { Drawing, OtherMove } from "./Entry";
import { type Note, withDrawn, withMove } from "./notes";

const WHOLE_HAND = [Verb.BURA, Verb.MALYUTKA];

interface Props {
  note: Note;
  deck: Face[];
  view: View;
  position: AdviseFromMovesResponse;
  picks: Signal<Face[]>;
  onNote(note: Note): void;
  /** What goes under the question. */
  children: ComponentChildren;
}

/** One position of the hand: what is on the table, the next thing to tap in, and the advice. */
export function CurrentPosition({ note, deck, view, position, picks, onNote, children }: Props) {
  const table = tableForPosition(view);
  const isOver = !view.seatsToAct.length;
  const isDrawing = !isOver && position.cardsMissing > 0;
  const isOwnTurn = view.legalMoves.length > 0;
  const advice = useAdvice(isOver || isDrawing ? undefined : view, 0);
  const call = view.callUnanswered && shoutedCall(view.calls.at(-1)?.stake ?? 0);
  const [entry, advised] = [
    { deck, table, view, position, picks },
    { table, view, advice, picks },
  ];
  function play({ verb, cards }: Move) {
    const laid = WHOLE_HAND.includes(verb) ? view.cards : cards;
    onNote(withMove(note, { seat: note.seat, verb, cards: laid }));
  }
  return (
    <>
      <div class="cloth">
        <p class="facts">
          <span>
            {say("table.trump")} <Chips cards={view.trumpCard ? [view.trumpCard] : []} />
          </span>
          <span>
            {say("table.stock")} <b>{view.stockSize}</b>
          </span>
          <span>
            {say("table.score")}{" "}
            <b>
              {sidesOf(view)
                .map((side) => view.score[side])
                .join(" : ")}
            </b>
          </span>
          {view.stake > 1 && <b>×{view.stake}</b>}
          {call && !isOver && <b class="called">{call}</b>}
        </p>
        {view.trick && <TrickLine table={table} trick={view.trick} />}
        {isOwnTurn ? (
          <Controls
            {...{ view, picks }}
            legal={view.legalMoves}
            best={advice.answer?.moves[0]?.move}
            onPlay={play}
          />
        ) : (
          view.cards.length > 0 && (
            <p class="own-cards">
              {say("table.yourCards")} <Chips cards={view.cards} />
            </p>
          )
        )}
      </div>
      {isOver ? (
        <>
          <h2>{say("table.handOutcomes.over")}</h2>
          {view.handResult ? (
            <HandOutcome {...{ table, view }} />
          ) : (
            <p>{say("trainer.realCards.countThePiles")}</p>
          )}
        </>
      ) : isDrawing ? (
        <Drawing {...entry} onDrawn={(cards) => onNote(withDrawn(note, cards))} />
      ) : isOwnTurn ? (
        <section class="panel advice" aria-label={say("advice.coach")}>
          <h2>{say("trainer.realCards.yourMove")}</h2>
          <BestMoves {...advised} />
        </section>
      ) : (
        <OtherMove {...entry} onMove={(move) => onNote(withMove(note, move))} />
      )}
      {children}
      <div class="panel optional">
        <Outlook {...advised} />
      </div>
      <PlayedCards {...{ table, view }} />
    </>
  );
}
