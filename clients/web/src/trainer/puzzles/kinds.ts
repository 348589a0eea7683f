import { DecisionKind } from "../../gen/bura/v1/puzzle_pb";
import { link } from "../../route";

/** By their names in an address. */
export const KINDS: Record<string, DecisionKind> = {
  leads: DecisionKind.LEAD,
  answers: DecisionKind.ANSWER,
  declaring: DecisionKind.DECLARING,
  calls: DecisionKind.CALL,
};

export function kindNamed(name: string): DecisionKind {
  return Object.hasOwn(KINDS, name) ? (KINDS[name] ?? 0) : DecisionKind.UNSPECIFIED;
}

export function linkToPuzzlesOf(kind: DecisionKind): string {
  return link("puzzles", Object.keys(KINDS).find((name) => KINDS[name] === kind) ?? "");
}
