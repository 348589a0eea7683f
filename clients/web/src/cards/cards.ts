/** Naming and ordering cards. Which moves are legal is for the server to say. */

import { type Card, Rank, Suit } from "../gen/bura/v1/game_pb";
import { say } from "../words";

export type Face = Pick<Card, "rank" | "suit">;

export const RANK_LETTERS = ["", "6", "7", "8", "9", "J", "Q", "K", "10", "A"];
export const POINTS = [0, 0, 0, 0, 0, 2, 3, 4, 10, 11];
const SUIT_LETTERS = " SHDC";
const ALTERNATING = [Suit.SPADES, Suit.HEARTS, Suit.CLUBS, Suit.DIAMONDS];

/** As a record writes it: "10H". */
export function codeOf({ rank, suit }: Face): string {
  return `${RANK_LETTERS[rank]}${SUIT_LETTERS[suit]}`;
}

export function facesOf(codes: string): Face[] {
  return codes.split(" ").map((code) => ({
    rank: RANK_LETTERS.indexOf(code.slice(0, -1)),
    suit: SUIT_LETTERS.indexOf(code.slice(-1)),
  }));
}

export function spoken({ rank, suit }: Face): string {
  return say("game.card", { rank: Rank[rank], suit: Suit[suit] });
}

export function isRed(suit: Suit): boolean {
  return suit === Suit.HEARTS || suit === Suit.DIAMONDS;
}

export function holds(cards: readonly Face[], card: Face): boolean {
  return cards.some(({ rank, suit }) => rank === card.rank && suit === card.suit);
}

/** By suit in alternating colours, high cards first, and trumps on the right. */
export function arranged<Each extends Face>(cards: readonly Each[], trump?: Suit): Each[] {
  const place = ({ suit }: Face) => (suit === trump ? 4 : ALTERNATING.indexOf(suit));
  return [...cards].sort((a, b) => place(a) - place(b) || b.rank - a.rank);
}
