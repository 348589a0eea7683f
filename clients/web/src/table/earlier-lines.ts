/**
 * The moves that a page was not open to see. A view holds only its own hand, so the browser keeps
 * the first position that it saw at each table, and has the events since then sent again.
 */

import { tables } from "../api/services";
import type { Position, View } from "../gen/bura/v1/game_pb";
import { load, save } from "../saved";
import { type Line, linesOfEvent } from "./history";

const KEY = "bura.tables";
const MOST_TABLES = 40;

type FirstPosition = Pick<Position, "version" | "tag"> & { tableId: string };

function firstPositions(): FirstPosition[] {
  const saved = load(KEY)?.sightings;
  const isWhole = (each?: FirstPosition) =>
    Number.isInteger(each?.version) && typeof each?.tag === "string";
  return Array.isArray(saved) ? saved.filter(isWhole) : [];
}

/** Notes `now` if this browser has seen nothing earlier. */
function firstPosition(tableId: string, now: Position): FirstPosition {
  const known = firstPositions();
  const first = known.find((each) => each.tableId === tableId);
  if (first && first.version <= now.version) return first;
  const noted = { tableId, version: now.version, tag: now.tag };
  const others = known.filter((each) => each !== first);
  save(KEY, { sightings: [noted, ...others].slice(0, MOST_TABLES) });
  return noted;
}

/** The lines of whole hands up to `view`. It has none if the view itself tells as much. */
export async function earlierLines(
  tableId: string,
  view: View,
  signal: AbortSignal | undefined,
): Promise<Line[]> {
  if (!view.position) return [];
  const { version, tag } = firstPosition(tableId, view.position);
  if (version === view.position.version || !view.handNumber) return [];
  const subscription = { tableId, resumeFrom: { version, tag }, spectate: view.seat === undefined };
  const call = new AbortController();
  signal?.addEventListener("abort", () => call.abort());
  const lines: Line[] = [];
  try {
    for await (const { update } of tables.watchTable({ subscription }, { signal: call.signal })) {
      // Anything else means that the table has not got that history.
      if (update?.kind.case !== "event") return [];
      const event = update.kind.value;
      if (lines.length || event.kind.case === "handDealt") lines.push(...linesOfEvent(event));
      if (event.view?.position?.version === view.position.version) return lines;
    }
    return [];
  } finally {
    call.abort();
  }
}
