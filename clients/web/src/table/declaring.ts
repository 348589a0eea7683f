/** Whether a declaration is sure to lose, by what its player has seen. */

import { holds, POINTS } from "../cards/cards";
import { Rank, Suit, type View } from "../gen/bura/v1/game_pb";

const DECLARING_POINTS = 31;
const SCORING_CARDS = [Rank.ACE, Rank.TEN, Rank.KING, Rank.QUEEN, Rank.JACK].flatMap((rank) =>
  [Suit.SPADES, Suit.HEARTS, Suit.DIAMONDS, Suit.CLUBS].map((suit) => ({ rank, suit })),
);

/** Each face-down card in the pile is taken for the best that it could be. */
export function isPileShort(view: View): boolean {
  const pile = view.piles[(view.seat ?? 0) % 2];
  const played = [...view.tricks, view.trick].flatMap((trick) => trick?.plays ?? []);
  const seen = [...view.cards, ...played.flatMap(({ cards }) => cards)];
  if (view.stockSize && view.trumpCard) seen.push(view.trumpCard);
  const best = SCORING_CARDS.filter((card) => !holds(seen, card)).slice(0, pile?.unseenCount ?? 0);
  const hidden = best.reduce((sum, { rank }) => sum + (POINTS[rank] ?? 0), 0);
  return (pile?.seenPoints ?? 0) + hidden < DECLARING_POINTS;
}
