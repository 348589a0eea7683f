/** Which cards are picked, and which legal moves they make. */

import { type Face, holds } from "../cards/cards";
import { type Move, Verb } from "../gen/bura/v1/game_pb";

export const LAYING = [Verb.LEAD, Verb.BEAT, Verb.THROW];

export function laysCards({ verb }: Pick<Move, "verb">): boolean {
  return LAYING.includes(verb);
}

function isPartOf(picked: Face[], move: Move): boolean {
  return picked.every((card) => holds(move.cards, card));
}

/** Picks a card or puts it back. Earlier picks give way if no move has them all. */
export function toggled(picked: Face[], card: Face, legal: Move[]): Face[] {
  if (holds(picked, card)) return picked.filter((each) => !holds([card], each));
  const plays = legal.filter(laysCards);
  const next = [...picked, card];
  while (plays.length && next.length > 1 && !plays.some((move) => isPartOf(next, move))) {
    next.shift();
  }
  return next;
}

/** The cards that every legal play lays, when there is no choice of them. */
function forcedCards(legal: Move[]): Face[] | undefined {
  const [first, ...others] = legal.filter(laysCards);
  const isSame = (move: Move) => first && isExactly(first.cards, move);
  return first && others.every(isSame) ? first.cards : undefined;
}

/** Of the cards `held`, those that count as picked. */
export function pickedOf(held: Face[], picks: Face[], legal: Move[]): Face[] {
  return forcedCards(legal) ?? picks.filter((card) => holds(held, card));
}

export function canAddTo(picked: Face[], legal: Move[]): boolean {
  return legal.some((move) => move.cards.length > picked.length && isPartOf(picked, move));
}

function isExactly(picked: Face[], move: Move): boolean {
  return move.cards.length === picked.length && isPartOf(picked, move);
}

export function isSameMove(one: Move | undefined, other: Move): boolean {
  return one?.verb === other.verb && isExactly(one.cards, other);
}

export function moveWith(verb: Verb, picked: Face[], legal: Move[]): Move | undefined {
  return legal.find((move) => move.verb === verb && (!laysCards(move) || isExactly(picked, move)));
}
