/** The outlines that cards are drawn from. A card is 100 wide and 140 high. */

import { Rank, Suit } from "../gen/bura/v1/game_pb";

/** Each is about 20 across, around the origin. */
export const SUIT_PATHS: Record<number, string> = {
  [Suit.SPADES]:
    "M0-11C3-6 10-3 10 2.5c0 5-6 6.3-8.8 2.7.2 2.3 1 4 2.6 5.3h-7.6c1.6-1.3 2.4-3 2.6-5.3C-4 8.8-10 7.5-10 2.5-10-3-3-6 0-11Z",
  [Suit.HEARTS]:
    "M0 10.5C-3 5-10 1.5-10-4.2-10-11-1.8-11.5 0-5.2 1.8-11.5 10-11 10-4.2 10 1.5 3 5 0 10.5Z",
  [Suit.DIAMONDS]: "M0-11Q3.8-5 9 0 3.8 5 0 11-3.8 5-9 0-3.8-5 0-11Z",
  [Suit.CLUBS]:
    "M-2.4-1.6a4.9 4.9 0 1 1 4.8 0 4.9 4.9 0 1 1-1.4 6c.2 2.7 1 4.6 2.8 6.1h-7.6c1.8-1.5 2.6-3.4 2.8-6.1a4.9 4.9 0 1 1-1.4-6Z",
};

/** Pen strokes, 12 wide and 18 high, so that a card looks the same with any fonts. */
export const RANK_STROKES: Record<number, string> = {
  [Rank.SIX]: "M.7 12.3a5.4 5.7 0 1 0 10.8 0 5.4 5.7 0 1 0-10.8 0C.2 4 3-1.5 10 .7",
  [Rank.SEVEN]: "M.5 0h11L4 18",
  [Rank.EIGHT]: "M6 8.3a4.6 4.2 0 1 1 .01 0M6 8.3a5.4 4.9 0 1 0 .01 0",
  [Rank.NINE]: "M11.3 5.7a5.4 5.7 0 1 0-10.8 0 5.4 5.7 0 1 0 10.8 0C11.8 14 9 19.5 2 17.3",
  [Rank.JACK]: "M4.5 0H10v13c0 7-9 6.5-9 .5",
  [Rank.QUEEN]: "M6 0c-8 0-8 18 0 18s8-18 0-18M7 13l6 6.5",
  [Rank.KING]: "M1 0v18M11 0 1 11M4.8 7.2 12 18",
  [Rank.TEN]: "M-2.5 2.2 0 0v18M9.8 0c-6 0-6 18 0 18s6-18 0-18",
  [Rank.ACE]: "M0 18 6 0l6 18M2.3 12.5h7.4",
};

const columns = (...heights: number[]) =>
  heights.flatMap((y) => [[36, y] as Spot, [64, y] as Spot]);

type Spot = [x: number, y: number];

export const PIP_SPOTS: Record<number, Spot[]> = {
  [Rank.SIX]: columns(30, 70, 110),
  [Rank.SEVEN]: [...columns(30, 70, 110), [50, 50]],
  [Rank.EIGHT]: [...columns(30, 70, 110), [50, 50], [50, 90]],
  [Rank.NINE]: [...columns(25, 54, 86, 115), [50, 70]],
  [Rank.TEN]: [...columns(25, 55, 85, 115), [50, 40], [50, 100]],
};
