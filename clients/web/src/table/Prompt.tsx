import type { Face } from "../cards/cards";
import { type Move, Verb, type View } from "../gen/bura/v1/game_pb";
import type { Table } from "../gen/bura/v1/table_pb";
import { isolated, seatName } from "../parts/names";
import { explain } from "../parts/Problem";
import { say } from "../words";
import type { Frame } from "./frames";
import type { LiveTable } from "./live-table";
import { buraHeldText, callName } from "./move-words";
import { canAddTo, moveWith, pickedOf } from "./picking";

function leadPrompt(legal: Move[], picked: Face[]): string {
  if (!picked.length) return say("table.yourLead");
  if (!moveWith(Verb.LEAD, picked, legal)) return say("table.notALead");
  return canAddTo(picked, legal)
    ? say("table.leadOrAdd")
    : say("table.leadPicked", { count: picked.length });
}

function answerPrompt(legal: Move[], picked: Face[], count: number): string {
  const canBeat = legal.some((move) => move.verb === Verb.BEAT);
  if (count === 0 && !picked.length)
    return canBeat ? say("table.allLaid") : say("table.throwPicked");
  if (!picked.length)
    return canBeat ? say("table.beatOrThrow", { count }) : say("table.onlyThrow", { count });
  if (picked.length < count) return say("table.pickMore", { count: count - picked.length });
  if (picked.length > count) return say("table.putBack", { count: picked.length - count });
  if (moveWith(Verb.BEAT, picked, legal)) return say("table.beatOrThrowPicked");
  return canBeat ? say("table.throwOrPickOthers") : say("table.throwPicked");
}

function ownPrompt(view: View, picks: Face[]): string {
  const legal = view.legalMoves;
  const first = (verb: Verb) => legal.find((move) => move.verb === verb);
  const call = view.calls.at(-1);
  if (call && view.callUnanswered)
    return say("table.answerCall", { call: callName(call.stake), stake: call.stake });
  if (first(Verb.BURA)) return buraHeldText(view);
  if (first(Verb.MALYUTKA)) return say("table.youHoldMalyutka");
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
  const sending = live.sending.value;
  if (live.isLost.value)
    return [sending ? say("table.reconnectingToSend") : say("table.reconnecting"), "trouble"];
  if (sending === "slowly") return [say("table.sendingMove")];
  if (!live.isConnected.value || view.matchResult || moment !== "play") return [""];
  if (!view.handNumber) return [say("table.waitingForPlayers")];
  if (live.legalMoves.value.length) {
    const problem = live.problem.value;
    return problem ? [explain(problem), "trouble"] : [ownPrompt(view, picks), "own"];
  }
  // The player has moved from this view, or play has passed it.
  if (view.legalMoves.length) return [""];
  return [
    say("table.waitingFor", {
      names: view.seatsToAct.map((seat) => isolated(seatName(table, seat))).join(", "),
    }),
  ];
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
