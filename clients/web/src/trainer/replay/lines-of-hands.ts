import { ask } from "../../api/retrying";
import { type Line, linesOfEvent } from "../../table/history";
import { replays } from "../services";

/** The first `count` hands of a finished match, as the caller's own seat saw them. */
export async function linesOfHands(tableId: string, count: number, signal?: AbortSignal) {
  const source = { case: "tableId", value: tableId } as const;
  const lines: Line[] = [];
  for (let hand = 1; hand <= count; hand++) {
    const { positions } = await ask((options) => replays.getReplay({ source, hand }, options), {
      signal,
      despite: ["MATCH_NOT_OVER"],
    });
    lines.push(...positions.flatMap(({ event }) => (event ? linesOfEvent(event) : [])));
  }
  return lines;
}
