import { useEffect } from "preact/hooks";
import type { View } from "../gen/bura/v1/game_pb";
import type { Table } from "../gen/bura/v1/table_pb";
import { type MatchFacts, tellParent } from "./parent";

const underWay = new Set<string>();

/** Tells the parent page once that the player's own match has started, and once that it has ended. */
export function useMatchMessages(table: Table, { seat, handNumber, matchResult, score }: View) {
  useEffect(() => {
    if (seat === undefined) return;
    const facts: MatchFacts = {
      tableId: table.id,
      accountId: table.players[seat]?.accountId ?? "",
      rated: table.rated,
      practice: Boolean(table.practice),
    };
    if (!matchResult && handNumber && !underWay.has(table.id)) {
      underWay.add(table.id);
      tellParent({ type: "bura:match-started", ...facts });
    } else if (matchResult && underWay.delete(table.id)) {
      const [side, winner] = [seat % 2, matchResult.winningSide];
      tellParent({
        type: "bura:match-ended",
        ...facts,
        result: winner === undefined ? "none" : winner === side ? "won" : "lost",
        score: [score[side] ?? 0, score[1 - side] ?? 0],
      });
    }
  }, [table.id, handNumber, matchResult]);
}
