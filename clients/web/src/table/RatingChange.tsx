import { ask, pause } from "../api/retrying";
import { standings } from "../api/services";
import { signed } from "../coach/figures";
import type { Table } from "../gen/bura/v1/table_pb";
import { useQuery } from "../state/query";
import { say } from "../words";

const MOST_TRIES = 10;

/** A match is listed a moment after it ends, with its ratings. */
async function changesOf(tableId: string, signal: AbortSignal): Promise<number[]> {
  for (let tries = 1; tries <= MOST_TRIES && !signal.aborted; tries++) {
    const { matches } = await ask((options) => standings.listMatches({}, options), { signal });
    const match = matches.find(({ table }) => table?.id === tableId);
    if (match) return match.ratingChanges;
    await pause(300 * tries, signal);
  }
  return [];
}

export function RatingChange({ table, seat }: { table: Table; seat: number }) {
  const change = useQuery((signal) => changesOf(table.id, signal), [table.id]).answer?.[seat];
  // It holds its line while empty, so that the buttons below do not move under a finger.
  return (
    <div class="rating-change">
      {change !== undefined && (
        <>
          {say("pages.rating")} <b class={change < 0 ? "down" : "up"}>{signed(change, 0)}</b>
        </>
      )}
    </div>
  );
}
