/** A position in a replay, and how it is looked at. An address writes it "3-12-seat1-open". */

import type { Decision } from "../../gen/bura/v1/coach_pb";
import type { MistakeSource } from "../../gen/bura/v1/puzzle_pb";
import { link } from "../../route";

export interface Place {
  /** From 1. */
  hand: number;
  /** How many of the hand's moves have been made. */
  moves: number;
  /** Unset for the reader's own. */
  seat?: number;
  isOpen?: boolean;
}

/** The start of the match, if `text` names no place. */
export function placeIn(text: string): Place {
  const [, hand = 1, moves = 0, seat, open] =
    /^([1-9]\d{0,3})-(\d{1,4})(?:-seat(\d))?(-open)?$/.exec(text) ?? [];
  return {
    hand: Number(hand),
    moves: Number(moves),
    seat: seat ? Number(seat) : undefined,
    isOpen: Boolean(open),
  };
}

export function linkTo(tableId: string, { hand, moves, seat, isOpen }: Place): string {
  const from = seat === undefined ? "" : `-seat${seat}`;
  return link("replay", tableId, `${hand}-${moves}${from}${isOpen ? "-open" : ""}`);
}

export function linkToMistake({ tableId, hand, number }: MistakeSource): string {
  return linkTo(tableId, { hand, moves: number - 1 });
}

/** Where `decision` was made, as its player saw it. */
export function placeBefore({ hand, number, seat }: Decision): Place {
  return { hand, moves: number - 1, seat };
}
