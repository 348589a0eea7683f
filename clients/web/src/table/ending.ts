import { MatchEnd, type MatchResult } from "../gen/bura/v1/game_pb";
import type { Table } from "../gen/bura/v1/table_pb";
import { isolated, seatName } from "../parts/names";
import { words } from "../words";

/** Why a match ended. Empty if a side reached the target. */
export function endingText(table: Table, result: MatchResult | undefined, score: number[]): string {
  if (!result) return "";
  const w = words.value;
  const names = (...seats: number[]) => seats.map((n) => isolated(seatName(table, n))).join(", ");
  const { end, stoppedBy, abortedBy, absentSeats, removal } = result;
  if (end === MatchEnd.SCORE) {
    return Math.max(...score) < (table.rules?.target ?? 0) ? w.endings.sukhoi : "";
  }
  if (stoppedBy !== undefined) {
    return `${names(stoppedBy)}: ${w.endings.removals[removal] ?? w.matchEnds[end]}`;
  }
  const hasCompany = table.players.filter((player) => !player.computer).length > 1;
  const causes = [
    end === MatchEnd.CANCELLED && (hasCompany ? w.endings.operator : w.endings.operatorOrTakeBack),
    abortedBy !== undefined && w.endings.calledOffBy(names(abortedBy)),
    absentSeats.length > 0 && w.endings.didNotCome(names(...absentSeats)),
  ];
  const cause = causes.find(Boolean);
  // A tournament scores a match that a side did not sit down to.
  if (cause && table.tournament && end === MatchEnd.ABORTED) return cause;
  return cause ? `${cause} ${w.endings.countsForNothing}` : (w.matchEnds[end] ?? "");
}
