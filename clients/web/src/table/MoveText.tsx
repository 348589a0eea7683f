import { Chips } from "../cards/Card";
import { type Move, Verb, type View } from "../gen/bura/v1/game_pb";
import { callName, verbName } from "./move-words";

/** A move that is open in `view`, in a few words. */
export function MoveText({ move, view }: { move: Move | undefined; view: View | undefined }) {
  if (!move) return null;
  const call = view && callName((view.calls.at(-1)?.stake ?? 1) + 1);
  return (
    <span class="move-text">
      {(move.verb === Verb.RAISE && call) || verbName(move.verb, view)} <Chips cards={move.cards} />
    </span>
  );
}
