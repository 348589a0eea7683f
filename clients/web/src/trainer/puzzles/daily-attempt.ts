/** The answer to the day's puzzle. Sent again under its request id, it brings back the same verdict. */

import { fromJson, type JsonValue, toJson } from "@bufbuild/protobuf";
import { me } from "../../api/session";
import { type Move, MoveSchema } from "../../gen/bura/v1/game_pb";
import { load, save } from "../../saved";

const KEY = "bura.daily-puzzle";

interface Attempt {
  move: Move;
  requestId: string;
}

const whose = (puzzleId: string) => `${me.value?.id} ${puzzleId}`;

export function keepDailyAttempt(puzzleId: string, { move, requestId }: Attempt): void {
  save(KEY, { of: whose(puzzleId), move: toJson(MoveSchema, move), requestId });
}

export function dailyAttempt(puzzleId: string): Attempt | undefined {
  const kept = load(KEY);
  if (kept?.of !== whose(puzzleId)) return undefined;
  try {
    return {
      move: fromJson(MoveSchema, kept.move as JsonValue),
      requestId: String(kept.requestId),
    };
  } catch {
    return undefined;
  }
}
