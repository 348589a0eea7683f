import {
  EntryState,
  type ScoredMatch,
  type TournamentEntry,
  type TournamentView,
} from "../gen/bura/v1/tournament_pb";
import { Name } from "../parts/names";
import { link } from "../route";
import { say, sayEnumIfAny } from "../words";
import { ownIndex } from "./entries";
import { isForPairs } from "./Rows";

export const PAGE_SIZE = 10;
/** After this many wins running, the next scores double. */
const STREAK = 2;

function Streak({ wins }: { wins: number }) {
  return (
    <svg class="streak" viewBox="0 0 12 16" role="img">
      <title>{say("tournaments.streak", { wins })}</title>
      <path d="M6 0c1 4 6 6 6 10.5a6 5.5 0 0 1-12 0C0 8 1.5 6.5 2.5 5c.5 1.5 1 2 2 2.5C4 5 4.5 2 6 0" />
    </svg>
  );
}

/** A match that was played leads to its replay. */
function Points({ match: { tableId, points, walkover } }: { match: ScoredMatch }) {
  const look = `points-${points}`;
  return walkover ? (
    <span class={look} title={say("tournaments.walkover")}>
      {points}
    </span>
  ) : (
    <a class={look} href={link("replay", tableId)} title={say("tournaments.replay")}>
      {points}
    </a>
  );
}

function Line({ entry }: { entry: TournamentEntry }) {
  const { place, players, score, performance, streak, state, matches, tableId, disqualified } =
    entry;
  const isOwn = ownIndex(entry) >= 0;
  const isIdle = !disqualified && (state === EntryState.PAUSED || state === EntryState.ABSENT);
  return (
    <tr class={isOwn ? "own" : ""}>
      <td>{disqualified ? "—" : place}</td>
      <td class="wide">
        {players.map((player, n) => (
          <span key={n}>
            {n > 0 && " + "}
            {player.accountId ? (
              <a href={link("history", player.accountId)}>
                <Name of={player} />
              </a>
            ) : (
              <Name of={player} />
            )}
          </span>
        ))}
        <small class="score-sheet">
          {matches.map((match) => (
            <Points key={match.tableId} match={match} />
          ))}
          {disqualified && <i>{say("tournaments.disqualified")}</i>}
          {isIdle && <i>{sayEnumIfAny("tournaments.doing", EntryState, state)}</i>}
          {tableId && (
            <a class="playing" href={link(isOwn ? "table" : "watch", tableId)}>
              {sayEnumIfAny("tournaments.doing", EntryState, EntryState.PLAYING)}
            </a>
          )}
        </small>
      </td>
      <td>
        {streak >= STREAK && !disqualified && <Streak wins={streak} />}
        {disqualified ? <s>{score}</s> : <b>{score}</b>}
        {matches.length > 0 && <small title={say("tournaments.performance")}>{performance}</small>}
      </td>
    </tr>
  );
}

interface Props {
  view: TournamentView;
  skip: number;
  onSkip(skip: number): void;
}

/** A page of places, and the player's own wherever it is. */
export function Standings({ view: { standings, ownEntry, tournament }, skip, onSkip }: Props) {
  const total = tournament?.entryCount ?? 0;
  const isElsewhere = ownEntry?.place && !standings.some((each) => ownIndex(each) >= 0);
  const lines = isElsewhere
    ? [...standings, ownEntry].sort((a, b) => a.place - b.place)
    : standings;
  const turn = (text: string, to: number) => (
    <button type="button" onClick={() => onSkip(Math.max(0, to))}>
      {text}
    </button>
  );
  return (
    <section class="part">
      <h2>{say("tournaments.standings")}</h2>
      {total ? (
        <table class="standings">
          <thead>
            <tr>
              <th>#</th>
              <th class="wide">{say("pages.player")}</th>
              <th>
                {say("tournaments.points")}
                <small title={say("tournaments.performance")}>{say("tournaments.tieBreak")}</small>
              </th>
            </tr>
          </thead>
          <tbody>
            {lines.map((entry) => (
              <Line key={entry.place} entry={entry} />
            ))}
          </tbody>
        </table>
      ) : (
        <p class="quiet">
          {tournament && isForPairs(tournament)
            ? say("tournaments.noPair")
            : say("tournaments.nobody")}
        </p>
      )}
      <div class="row">
        {skip > 0 && turn(say("pages.previous"), skip - PAGE_SIZE)}
        {skip + PAGE_SIZE < total && turn(say("pages.next"), skip + PAGE_SIZE)}
        {isElsewhere
          ? turn(
              say("tournaments.toOwnPlace"),
              ownEntry.place - 1 - ((ownEntry.place - 1) % PAGE_SIZE),
            )
          : null}
      </div>
    </section>
  );
}
