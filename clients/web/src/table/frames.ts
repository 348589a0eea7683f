/** The server is quicker than the eye, so each event becomes one or more frames to dwell on. */

import { holds } from "../cards/cards";
import { type SeenMove, type Trick, Verb, type View } from "../gen/bura/v1/game_pb";
import type { Event } from "../gen/bura/v1/table_pb";

export interface Frame {
  view: View;
  /** `taken` shows a finished trick, `gathering` sweeps it up, and `result` ends a hand. */
  moment: "play" | "taken" | "gathering" | "result";
  trick?: Trick;
  move?: SeenMove;
  /** The event, on the first of its frames. */
  cause?: Event;
  /** How long it stays before the next frame may follow. */
  dwellMs: number;
}

export function stillFrame(view: View): Frame {
  return { view, moment: view.handResult ? "result" : "play", trick: view.trick, dwellMs: 0 };
}

export function framesOf(event: Event, view: View, before: View): Frame[] {
  const made = event.kind.case === "moveMade" ? event.kind.value : undefined;
  const move = made?.move;
  const moveMs = move?.verb === Verb.MALYUTKA ? 1400 : 450;
  const resultMs = view.piles.some((pile) => pile.countedCards.length) ? 5500 : 3200;
  const last = {
    ...stillFrame(view),
    move,
    dwellMs: view.handResult ? resultMs : move ? moveMs : 200,
  };
  const trick = made?.finishedTrick ?? (move?.verb === Verb.BURA ? view.trick : undefined);
  if (!made || !trick) return [{ ...last, cause: event }];

  const drawn = made.draws.flatMap((draw) => draw.cards);
  const drawnBy = (seat: number) => made.draws.find((draw) => draw.seat === seat)?.count ?? 0;
  const beforeTheDraw: View = {
    ...before,
    cards: view.cards.filter((card) => !holds(drawn, card)),
    handSizes: view.handSizes.map((size, seat) => size - drawnBy(seat)),
    buraKind: view.buraKind,
    legalMoves: [],
    seatsToAct: [],
  };
  const shown = { view: beforeTheDraw, trick, move };
  const cardCount = trick.plays.reduce((sum, play) => sum + play.cards.length, 0);
  return [
    { ...shown, moment: "taken", cause: event, dwellMs: 1200 + 60 * cardCount },
    { ...shown, moment: "gathering", dwellMs: 280 },
    { ...last, move: undefined },
  ];
}
