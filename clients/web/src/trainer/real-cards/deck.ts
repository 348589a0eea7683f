import { create } from "@bufbuild/protobuf";
import type { Face } from "../../cards/cards";
import { AdviseFromMovesRequestSchema } from "../../gen/bura/v1/coach_pb";
import { Rank, type Rules, Suit } from "../../gen/bura/v1/game_pb";
import { positionOf } from "./notes";

/** The deck of `rules`, and a view of a hand not yet dealt. With one card turned up and none held,
 * the server says that every other may be drawn. */
export async function newDeal(rules: Rules | undefined, signal: AbortSignal) {
  const trumpCard = { rank: Rank.ACE, suit: Suit.SPADES };
  const note = create(AdviseFromMovesRequestSchema, { rules, trumpCard });
  const { drawableCards, view } = await positionOf(note, signal);
  const deck: Face[] = [trumpCard, ...drawableCards];
  return { deck, view };
}
