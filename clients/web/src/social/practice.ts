import type { Seating } from "../gen/bura/v1/matchmaker_pb";

/** Whether it was opened by Play from here, and is not a match that goes on after a take-back. */
export function isFromPosition(seating: Seating | undefined): boolean {
  return Boolean(seating?.practice && !seating.practice.forkedFrom);
}
