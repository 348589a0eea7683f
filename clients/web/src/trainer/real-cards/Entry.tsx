/** Tapping in what the player drew, and what another seat did. */

import type { Signal } from "@preact/signals";
import { type Face, holds } from "../../cards/cards";
import type { AdviseFromMovesResponse, PossibleMove } from "../../gen/bura/v1/coach_pb";
import { Verb, type View } from "../../gen/bura/v1/game_pb";
import type { Table } from "../../gen/bura/v1/table_pb";
import { seatName } from "../../parts/names";
import { callName, verbName } from "../../table/move-words";
import { toggled } from "../../table/picking";
import { say } from "../../words";
import { CardGrid } from "./CardGrid";
import type { Played } from "./notes";

interface Props {
  deck: Face[];
  table: Table;
  view: View;
  position: AdviseFromMovesResponse;
  picks: Signal<Face[]>;
}

export function Drawing(props: Props & { onDrawn(cards: Face[]): void }) {
  const { deck, view, position, onDrawn } = props;
  const picked = props.picks.value;
  const left = position.cardsMissing - picked.length;
  const question = view.tricks.length
    ? say("trainer.realCards.tapDrawn", { count: left })
    : say("trainer.realCards.tapHand", { count: left });
  function tap(card: Face) {
    const next = toggled(picked, card, []);
    if (next.length < position.cardsMissing) props.picks.value = next;
    else onDrawn(next);
  }
  return (
    <>
      <h2 aria-live="polite">{question}</h2>
      <CardGrid
        label={question}
        {...{ deck, picked }}
        offered={position.drawableCards}
        onTap={tap}
      />
    </>
  );
}

const showsCards = (move: PossibleMove) => move.maxCards > 0 && !move.faceDown;

function fits(move: PossibleMove, picked: Face[]): boolean {
  if (!showsCards(move)) return !picked.length;
  const isOneSuit = picked.every(({ suit }) => suit === picked[0]?.suit);
  const isEnough = picked.length >= move.minCards && picked.length <= move.maxCards;
  return (
    isEnough && (isOneSuit || !move.oneSuit) && picked.every((card) => holds(move.cards, card))
  );
}

export function OtherMove(props: Props & { onMove(move: Played): void }) {
  const { deck, table, view, position, onMove } = props;
  const picked = props.picks.value;
  const moves = position.possibleMoves;
  const offered = moves.filter(showsCards).flatMap((move) => move.cards);
  const names = view.seatsToAct.map((seat) => seatName(table, seat)).join(", ");
  const call = callName((view.calls.at(-1)?.stake ?? 1) + 1);
  function labelOf({ seat, verb, faceDown }: PossibleMove): string {
    const named = verb === Verb.RAISE ? call : verbName(verb, view);
    const move = faceDown ? say("trainer.realCards.faceDown", { move: named }) : named;
    if (view.seatsToAct.length < 2) return move;
    return say("trainer.realCards.seatsMove", { name: seatName(table, seat), move });
  }
  return (
    <>
      <h2 aria-live="polite">
        {offered.length
          ? say("trainer.realCards.tapTheirCards", { name: names })
          : say("trainer.realCards.tapTheirAnswer", { name: names })}
      </h2>
      {offered.length > 0 && (
        <CardGrid
          label={say("trainer.realCards.tapTheirCards", { name: names })}
          {...{ deck, offered, picked }}
          onTap={(card) => {
            props.picks.value = toggled(picked, card, []);
          }}
        />
      )}
      <div class="row filling their-moves">
        {moves.map((move) => (
          <button
            key={move}
            type="button"
            class={showsCards(move) && fits(move, picked) ? "primary" : ""}
            disabled={!fits(move, picked)}
            onClick={() => {
              const { seat, verb, faceDown, minCards } = move;
              onMove({ seat, verb, cards: picked, unseenCount: faceDown ? minCards : 0 });
            }}
          >
            {labelOf(move)}
          </button>
        ))}
      </div>
    </>
  );
}
