/** The trainer's part of the API. */

import { type CallOptions, createClient } from "@connectrpc/connect";
import { ask } from "../api/retrying";
import { transport } from "../api/services";
import { anonymous } from "../api/session";
import { LessonService } from "../gen/bura/v1/lesson_pb";
import { ProgressService } from "../gen/bura/v1/progress_pb";
import { PuzzleService } from "../gen/bura/v1/puzzle_pb";
import { ReplayService } from "../gen/bura/v1/replay_pb";

export const lessons = createClient(LessonService, transport);
export const progress = createClient(ProgressService, transport);
export const puzzles = createClient(PuzzleService, transport);
export const replays = createClient(ReplayService, transport);
export const openReplays = createClient(ReplayService, anonymous);

/** `ask`, for a call that has the coach go over a match. */
export function askToJudge<Answer>(
  call: (options: CallOptions) => Promise<Answer>,
  signal: AbortSignal,
) {
  // The coach may take a moment to hear that a rated match is over.
  const despite = ["RATED_MATCH", "COACH_FULL"];
  return ask(call, { signal, timeoutMs: 100_000, patienceMs: 12_000, despite });
}
