/** What the page does by itself for a player who is in a tournament. */

import { effect, signal, untracked } from "@preact/signals";
import { type AccountTable, Summons } from "../gen/bura/v1/lobby_pb";
import type { TournamentView } from "../gen/bura/v1/tournament_pb";
import { writingUntil } from "../input/intent";
import { go, route } from "../route";
import { account } from "../social/account-stream";
import { isVisible } from "../state/tabs";
import { fetchView, isOver } from "./entries";

/** The next table opens within a second of the last move, before that move has been shown. */
const TIME_TO_SEE_RESULT_MS = 6000;

/** The player's tournaments that finished or were cancelled while this tab was open. */
export const endedViews = signal<TournamentView[]>([]);

function hasCompany({ table }: AccountTable): boolean {
  return (table?.players.filter((player) => !player.computer).length ?? 0) > 1;
}

/** Once for each table. A player in a match with other people is left to the notice. */
function goToPairedTables(): void {
  const visited = new Set<string>();
  let due: { tableId: string; at: number } | undefined;
  effect(() => {
    const tables = account.value?.tables ?? [];
    const { page, id } = route.value;
    const here = page === "table" ? tables.find(({ table }) => table?.id === id) : undefined;
    if (here) visited.add(id);
    const tableId = tables.find(
      ({ table, summons }) =>
        table?.tournament && summons === Summons.TAKE_SEAT && !visited.has(table.id),
    )?.table?.id;
    if (!tableId || !isVisible.value || (here && hasCompany(here))) return;
    if (due?.tableId !== tableId) due = { tableId, at: performance.now() + TIME_TO_SEE_RESULT_MS };
    const shownUntil = page === "table" && !here ? due.at : 0;
    const wait = Math.max(shownUntil, writingUntil.value) - performance.now();
    const timer = setTimeout(() => go("table", tableId), wait);
    return () => clearTimeout(timer);
  });
}

/** The stream drops a tournament that is over, as it does one that the player has withdrawn from. */
function learnOfEndings(): void {
  let before: string[] = [];
  async function learn(id: string): Promise<void> {
    const view = await fetchView(id);
    if (!view?.ownEntry || !view.tournament || !isOver(view.tournament)) return;
    endedViews.value = [...endedViews.value, view];
  }
  effect(() => {
    if (!account.value) return;
    const now = account.value.tournaments.map(({ tournament }) => tournament?.id ?? "");
    const gone = before.filter((id) => !now.includes(id));
    before = now;
    // If this is lost, the tournament's own page still says how it ended.
    for (const id of gone) untracked(() => learn(id).catch(() => {}));
  });
}

/** Its own page says the same, and more. */
function forgetEndingsSeen(): void {
  effect(() => {
    const { page, id } = route.value;
    const unseen = endedViews.value.filter(
      ({ tournament }) =>
        page !== "tournament" || (id !== tournament?.id && id !== tournament?.code),
    );
    if (unseen.length < endedViews.value.length) endedViews.value = unseen;
  });
}

export function startTournamentEffects(): void {
  goToPairedTables();
  learnOfEndings();
  forgetEndingsSeen();
}
