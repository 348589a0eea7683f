import type { Face } from "../cards/cards";
import { type Move, Verb, type View } from "../gen/bura/v1/game_pb";
import type { Table } from "../gen/bura/v1/table_pb";
import { isolated, seatName } from "../parts/names";
import { explain } from "../parts/Problem";
import { words } from "../words";
import type { Frame } from "./frames";
import type { LiveTable } from "./live-table";
import { moveWords } from "./move-words";
import { canAddTo, moveWith, pickedOf } from "./picking";

function leadPrompt(legal: Move[], picked: Face[]): string {
  const w = words.value;
  if (!picked.length) return w.yourLead;
  if (!moveWith(Verb.LEAD, picked, legal)) return w.notALead;
  return canAddTo(picked, legal) ? w.leadOrAdd : w.leadPicked(picked.length);
}

function answerPrompt(legal: Move[], picked: Face[], count: number): string {
  const w = words.value;
  const canBeat = legal.some((move) => move.verb === Verb.BEAT);
  if (count === 0 && !picked.length) return canBeat ? w.allLaid : w.throwPicked;
  if (!picked.length) return canBeat ? w.beatOrThrow(count) : w.onlyThrow(count);
  if (picked.length < count) return w.pickMore(count - picked.length);
  if (picked.length > count) return w.putBack(picked.length - count);
  if (moveWith(Verb.BEAT, picked, legal)) return w.beatOrThrowPicked;
  return canBeat ? w.throwOrPickOthers : w.throwPicked;
}

function ownPrompt(view: View, picks: Face[]): string {
  const w = words.value;
  const legal = view.legalMoves;
  const first = (verb: Verb) => legal.find((move) => move.verb === verb);
  const call = view.calls.at(-1);
  if (call && view.callUnanswered) return w.answerCall(w.calls[call.stake] ?? "", call.stake);
  if (first(Verb.BURA)) return moveWords(view).youHoldBura;
  if (first(Verb.MALYUTKA)) return w.youHoldMalyutka;
  const count = first(Verb.THROW)?.cards.length;
  const picked = pickedOf(view.cards, picks, legal);
  return count === undefined ? leadPrompt(legal, picked) : answerPrompt(legal, picked, count);
}

interface Props {
  live: LiveTable;
  table: Table;
  frame: Frame;
  picks: Face[];
}

function promptOf({ live, table, frame: { view, moment }, picks }: Props): [string, string?] {
  const w = words.value;
  const sending = live.sending.value;
  if (live.isLost.value) return [sending ? w.reconnectingToSend : w.reconnecting, "trouble"];
  if (sending === "slowly") return [w.sendingMove];
  if (!live.isConnected.value || view.matchResult || moment !== "play") return [""];
  if (!view.handNumber) return [w.waitingForPlayers];
  if (live.legalMoves.value.length) {
    const problem = live.problem.value;
    return problem ? [explain(problem), "trouble"] : [ownPrompt(view, picks), "own"];
  }
  // The player has moved from this view, or play has passed it.
  if (view.legalMoves.length) return [""];
  return [w.waitingFor(view.seatsToAct.map((seat) => isolated(seatName(table, seat))).join(", "))];
}

/** Asks only for what the player can do now, and has not done. */
export function Prompt(props: Props) {
  const [text, tone = ""] = promptOf(props);
  return (
    <p class={`prompt ${tone}`} role="status">
      <span>{text}</span>
    </p>
  );
}
