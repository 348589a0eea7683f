import { Chips } from "../cards/Card";
import { type Move, Verb, type View } from "../gen/bura/v1/game_pb";
import { words } from "../words";
import { moveWords } from "./move-words";

/** A move that is open in `view`, in a few words. */
export function MoveText({ move, view }: { move: Move | undefined; view: View | undefined }) {
  const w = words.value;
  if (!move) return null;
  const call = view && w.calls[(view.calls.at(-1)?.stake ?? 1) + 1];
  return (
    <span class="move-text">
      {(move.verb === Verb.RAISE && call) || moveWords(view).verbs[move.verb]}{" "}
      <Chips cards={move.cards} />
    </span>
  );
}
