/** A move's card and its call are judged apart, and each may be a fault. */

import { create } from "@bufbuild/protobuf";
import { type Decision, type Verdict, VerdictSchema } from "../../gen/bura/v1/coach_pb";

export type Judged = Pick<Decision, "card" | "call" | "label"> &
  Partial<Pick<Decision, "best" | "reason">>;

export interface Fault {
  /** Unset in a review that release 0.2.0 kept, which judged the move as a whole. */
  of?: "card" | "call";
  verdict: Verdict;
}

export function faultsOf({ card, call, label, best, reason }: Judged): Fault[] {
  if (label && !card && !call) return [{ verdict: create(VerdictSchema, { label, best, reason }) }];
  return [
    ...(card?.label ? [{ of: "card", verdict: card } as const] : []),
    ...(call?.label ? [{ of: "call", verdict: call } as const] : []),
  ];
}
