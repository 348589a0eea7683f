/** The trainer's part of the API. */

import { createClient } from "@connectrpc/connect";
import { ask } from "../api/retrying";
import { transport } from "../api/services";
import { LessonService } from "../gen/bura/v1/lesson_pb";
import { ProgressService } from "../gen/bura/v1/progress_pb";
import { PuzzleService } from "../gen/bura/v1/puzzle_pb";
import { ReplayService } from "../gen/bura/v1/replay_pb";

export const lessons = createClient(LessonService, transport);
export const progress = createClient(ProgressService, transport);
export const puzzles = createClient(PuzzleService, transport);
export const replays = createClient(ReplayService, transport);

/** A match's stored review, which the coach writes first if there is none. */
export async function reviewOf(tableId: string, signal: AbortSignal) {
  const { review } = await ask((options) => replays.getReview({ tableId }, options), {
    signal,
    timeoutMs: 100_000,
    patienceMs: 12_000,
    // The coach may take a moment to hear that a rated match is over.
    despite: ["RATED_MATCH", "COACH_FULL"],
  });
  return review;
}
