import { Verb } from "../gen/bura/v1/game_pb";
import type { Table } from "../gen/bura/v1/table_pb";
import { isolated, seatName } from "../parts/names";
import { explain } from "../parts/Problem";
import { words } from "../words";
import type { Frame } from "./frames";
import type { LiveTable } from "./live-table";
import { moveWords } from "./move-words";

function whatNow(table: Table, { view, moment }: Frame): string {
  const w = words.value;
  const first = (verb: Verb) => view.legalMoves.find((move) => move.verb === verb);
  if (view.matchResult || moment !== "play") return "";
  if (!view.handNumber) return w.waitingForPlayers;
  if (!view.legalMoves.length) {
    const names = view.seatsToAct.map((seat) => isolated(seatName(table, seat)));
    return w.waitingFor(names.join(", "));
  }
  const call = view.calls.at(-1);
  if (call && view.callUnanswered) return w.answerCall(w.calls[call.stake] ?? "", call.stake);
  if (first(Verb.BURA)) return moveWords(view).youHoldBura;
  const count = first(Verb.THROW)?.cards.length;
  if (count === undefined) return w.yourLead;
  if (first(Verb.MALYUTKA)) return w.youHoldMalyutka;
  if (count === 0) return w.allLaid;
  return first(Verb.BEAT) ? w.beatOrThrow(count) : w.onlyThrow(count);
}

export function Prompt({ live, table, frame }: { live: LiveTable; table: Table; frame: Frame }) {
  const isOwn = frame.view.legalMoves.length > 0;
  const problem = isOwn && live.problem.value ? explain(live.problem.value) : "";
  const trouble = live.isLost.value ? words.value.reconnecting : problem;
  return (
    <p class={`prompt ${trouble ? "trouble" : isOwn ? "own" : ""}`} role="status">
      <span>{trouble || whatNow(table, frame)}</span>
    </p>
  );
}
