/** What a tournament adds to one of its tables. */

import type { Table } from "../gen/bura/v1/table_pb";
import { PauseCause } from "../gen/bura/v1/tournament_pb";
import { Problem } from "../parts/Problem";
import { link } from "../route";
import { useAction } from "../state/action";
import { useQuery } from "../state/query";
import { say, sayEnum } from "../words";
import { Countdown } from "./Countdown";
import {
  closingText,
  entered,
  fetchView,
  join,
  ownPause,
  pauseEntry,
  placeText,
  takesEntries,
} from "./entries";
import { clockFrom } from "./time";

const POLL_MS = 10_000;

/** Undefined for a spectator of a tournament by link, who may know only its name. */
function useView(id: string) {
  const { tournament, entry } = entered(id) ?? {};
  return useQuery(
    async (signal) => {
      const view = await fetchView(id, signal);
      return view?.tournament && { view, tournament: view.tournament, clock: clockFrom(view.now) };
    },
    [`${id} ${tournament?.state} ${entry?.wins} ${entry?.losses} ${entry?.disqualified}`],
    { refreshMs: POLL_MS },
  ).last;
}

/** Players are paired as soon as they finish, so the time to ask for a pause is during a match. */
function PauseButton({ id }: { id: string }) {
  const action = useAction();
  const { tournament, entry } = entered(id) ?? {};
  if (!tournament || !entry || entry.disqualified || !takesEntries(tournament)) return null;
  const isPaused = ownPause(entry) > 0;
  return (
    <div class="row">
      {isPaused && (
        <p role="status">
          {entry.tableId
            ? say("tournaments.willPause")
            : sayEnum("tournaments.pauses", PauseCause, ownPause(entry))}
        </p>
      )}
      <button
        type="button"
        class="small"
        disabled={action.isBusy}
        onClick={() => action.run(() => (isPaused ? join(id) : pauseEntry(id)))}
      >
        {isPaused
          ? say("tournaments.resume")
          : entry.tableId
            ? say("tournaments.pauseAfter")
            : say("tournaments.pause")}
      </button>
      <Problem error={action.error} />
    </div>
  );
}

export function TournamentPanel({ id, name }: { id: string; name: string }) {
  const latest = useView(id);
  const place = latest && placeText(latest.tournament, latest.view.ownEntry);
  const title = <bdi>{name}</bdi>;
  return (
    <section class="panel tournament-panel" aria-label={say("tournaments.one")}>
      <h2>{latest ? <a href={link("tournament", id)}>{title}</a> : title}</h2>
      <div class="row spread">
        {place && <p>{place}</p>}
        {latest && <Countdown tournament={latest.tournament} clock={latest.clock} />}
      </div>
      <PauseButton id={id} />
    </section>
  );
}

/** In place of a rematch: what the match scored, once it is counted, and the way back. */
export function TournamentResult({ table, isSeated }: { table: Table; isSeated: boolean }) {
  const id = table.tournament?.id ?? "";
  const latest = useView(id);
  const scored = latest?.view.ownEntry?.matches.find(({ tableId }) => tableId === table.id);
  if (!isSeated && !latest) return null;
  return (
    <>
      <p role="status">
        {scored && say("tournaments.scored", { points: scored.points })}{" "}
        {latest && closingText(latest.tournament, latest.view.ownEntry)}
      </p>
      <a class="button primary" href={link("tournament", id)}>
        {say("tournaments.back")}
      </a>
    </>
  );
}
