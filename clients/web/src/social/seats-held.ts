/** The tables where this browser saw a seat held, so that it can tell what became of them. */

import { signal } from "@preact/signals";
import { isTransient, reasonOf, refusalIn } from "../api/refusals";
import { ask } from "../api/retrying";
import { tables } from "../api/services";
import { me } from "../api/session";
import { load, save } from "../saved";

const KEY = "bura.seats";
const MOST_SEATS = 40;

/** A settled one is kept, because a list of live tables may still have it for a moment. */
type Fate = "unfinished" | "lost" | "claimed" | "settled";
type Seat = { accountId: string; tableId: string; fate: Fate };

const changes = signal(0);

function seats(): Seat[] {
  const saved = load(KEY)?.seats;
  return Array.isArray(saved) ? saved.filter((each) => typeof each?.tableId === "string") : [];
}

export function tablesThatAre(fate: Fate): string[] {
  changes.value;
  return seats()
    .filter((each) => each.accountId === me.value?.id && each.fate === fate)
    .map((each) => each.tableId);
}

export function noteFate(tableId: string, fate: Fate): void {
  const accountId = me.peek()?.id;
  const known = seats();
  const seat = known.find((each) => each.tableId === tableId && each.accountId === accountId);
  if (!accountId || (seat && (fate === "unfinished" || fate === seat.fate))) return;
  const others = known.filter((each) => each !== seat);
  save(KEY, { seats: [{ accountId, tableId, fate }, ...others].slice(0, MOST_SEATS) });
  changes.value = changes.peek() + 1;
}

export function tellsOfLoss(error: unknown): boolean {
  return reasonOf(error) === "TABLE_LOST" || Boolean(refusalIn(error)?.metadata.data_lost);
}

/** With no answer, the table is left for the next visit to the lobby. */
export async function askFate(tableId: string, signal: AbortSignal): Promise<void> {
  try {
    const { snapshot } = await ask((options) => tables.getTable({ tableId }, options), { signal });
    const { matchResult, seat = 0 } = snapshot?.view ?? {};
    const isClaimed = matchResult?.claim && matchResult.winningSide !== seat % 2;
    if (matchResult) noteFate(tableId, isClaimed ? "claimed" : "settled");
  } catch (error) {
    if (signal.aborted || isTransient(error)) return;
    noteFate(tableId, tellsOfLoss(error) ? "lost" : "settled");
  }
}
