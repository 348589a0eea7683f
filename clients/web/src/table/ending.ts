import { Claim, MatchEnd, type MatchResult, Removal } from "../gen/bura/v1/game_pb";
import type { Table } from "../gen/bura/v1/table_pb";
import { isolated, seatName } from "../parts/names";
import { say, sayEnum, sayEnumIfAny } from "../words";

/** `name` is of whoever stopped the match, if anyone did. Empty if a side reached the target. */
export function matchEndText(end: MatchEnd, name: string): string {
  return sayEnumIfAny("endings.matchEnds", MatchEnd, end, { name });
}

/** Why a match ended. Empty if a side reached the target. */
export function endingText(table: Table, result: MatchResult | undefined, score: number[]): string {
  if (!result) return "";
  const names = (...seats: number[]) => seats.map((n) => isolated(seatName(table, n))).join(", ");
  const { end, stoppedBy, abortedBy, absentSeats, removal, claim } = result;
  if (end === MatchEnd.SCORE) {
    return Math.max(...score) < (table.rules?.target ?? 0) ? say("endings.sukhoi") : "";
  }
  if (stoppedBy !== undefined) {
    const name = names(stoppedBy);
    return (
      sayEnum("endings.removals", Removal, removal, { name }) ||
      sayEnum("endings.claims", Claim, claim, { name }) ||
      matchEndText(end, name)
    );
  }
  const hasCompany = table.players.filter((player) => !player.computer).length > 1;
  const causes = [
    end === MatchEnd.CANCELLED &&
      (hasCompany ? say("endings.operator") : say("endings.operatorOrTakeBack")),
    abortedBy !== undefined && say("endings.calledOffBy", { name: names(abortedBy) }),
    absentSeats.length > 0 && say("endings.didNotCome", { names: names(...absentSeats) }),
  ];
  const cause = causes.find(Boolean);
  // A tournament scores a match that a side did not sit down to.
  if (cause && table.tournament && end === MatchEnd.ABORTED) return cause;
  return cause ? `${cause} ${say("endings.countsForNothing")}` : matchEndText(end, "");
}
