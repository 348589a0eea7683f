/** What a player is told of their tournaments on other pages. */

import {
  type AccountTournament,
  PauseCause,
  type Tournament,
  type TournamentView,
} from "../gen/bura/v1/tournament_pb";
import { link, route } from "../route";
import { account } from "../social/account-stream";
import type { Notice } from "../social/Notices";
import { say, sayEnum } from "../words";
import { endedViews } from "./effects";
import { closingText, ownIndex, ownPause, takesEntries } from "./entries";

function about(tournament: Tournament, key: string, text: string): Notice {
  const { page, id } = route.value;
  return {
    key: `${tournament.id} ${key}`,
    text,
    detail: tournament.options?.name,
    isOnPage: page === "tournament" && (id === tournament.id || id === tournament.code),
    actions: (
      <a class="button" href={link("tournament", tournament.id)}>
        {say("tournaments.open")}
      </a>
    ),
  };
}

function aboutPause({ tournament, entry }: AccountTournament): Notice | undefined {
  const cause = entry && ownPause(entry);
  const isImposed = cause === PauseCause.NO_SHOW || cause === PauseCause.FORFEIT;
  if (!isImposed || !tournament || !takesEntries(tournament)) return undefined;
  const text = sayEnum("tournaments.pauses", PauseCause, cause);
  return { ...about(tournament, "paused", text), isUrgent: true };
}

function aboutEnding({ tournament, ownEntry }: TournamentView): Notice | undefined {
  // Another account may have signed in since.
  if (!tournament || !ownEntry || ownIndex(ownEntry) < 0) return undefined;
  const { page, id } = route.value;
  const isAtResult = page === "table" && ownEntry.matches.some(({ tableId }) => tableId === id);
  const notice = about(tournament, "over", closingText(tournament, ownEntry));
  return { ...notice, isOnPage: notice.isOnPage || isAtResult, isNews: true };
}

export function tournamentNotices(): (Notice | undefined)[] {
  const unfinished = account.value?.tournaments ?? [];
  return [...unfinished.map(aboutPause), ...endedViews.value.map(aboutEnding)];
}
