/** Reading a tournament from the player's side, and entering it. */

import { ask } from "../api/retrying";
import { tournaments } from "../api/services";
import { me } from "../api/session";
import {
  PauseCause,
  type Tournament,
  type TournamentEntry,
  TournamentState,
} from "../gen/bura/v1/tournament_pb";
import { account } from "../social/account-stream";
import { say } from "../words";

export function isOver({ state }: Tournament): boolean {
  return state === TournamentState.FINISHED || state === TournamentState.CANCELLED;
}

export function takesEntries({ state }: Tournament): boolean {
  return state === TournamentState.UPCOMING || state === TournamentState.RUNNING;
}

/** The player's index among the entry's players, or -1. */
export function ownIndex(entry: TournamentEntry): number {
  return entry.players.findIndex(({ accountId }) => accountId === me.value?.id);
}

export function ownPause(entry: TournamentEntry): PauseCause {
  return entry.pauses[ownIndex(entry)] ?? PauseCause.UNSPECIFIED;
}

/** Empty for a player who has no place. A disqualified entry's only orders the list. */
export function placeText(tournament: Tournament, own: TournamentEntry | undefined): string {
  if (own?.disqualified) return say("tournaments.noPlace");
  const total = tournament.entryCount;
  return own?.place ? say("pages.yourPlace", { rank: own.place, total }) : "";
}

/** Empty until the tournament is over. */
export function closingText(tournament: Tournament, own: TournamentEntry | undefined): string {
  if (tournament.state === TournamentState.CANCELLED) return say("tournaments.wasCancelled");
  return isOver(tournament) ? `${say("tournaments.isOver")} ${placeText(tournament, own)}` : "";
}

/** From the account's stream, which has only unfinished tournaments. */
export function entered(id: string) {
  return account.value?.tournaments.find(({ tournament }) => tournament?.id === id);
}

export function join(tournament: string, partnerCode = ""): Promise<unknown> {
  return ask((options) => tournaments.joinTournament({ tournament, partnerCode }, options));
}

export function pauseEntry(tournament: string): Promise<unknown> {
  return ask((options) => tournaments.pauseEntry({ tournament }, options));
}

/** With the least of its standings. */
export async function fetchView(tournament: string, signal?: AbortSignal) {
  const query = { tournament, pageSize: 1 };
  return (await ask((options) => tournaments.getTournament({ query }, options), { signal })).view;
}
