import { useState } from "preact/hooks";
import { ask } from "../api/retrying";
import { standings } from "../api/services";
import { signed } from "../coach/figures";
import type { FinishedMatch } from "../gen/bura/v1/standings_pb";
import { useAnswer } from "../parts/hooks";
import { Name } from "../parts/names";
import { Paged } from "../parts/Paged";
import { Awaiting, DeadEnd } from "../parts/Problem";
import { link } from "../route";
import { words } from "../words";
import { MatchFilters, NO_FILTERS } from "./MatchFilters";
import { Pairing } from "./WatchPage";

/** An account's standings and matches. With no id, the visitor's own. */
export function PlayerPage({ accountId }: { accountId: string }) {
  const w = words.value;
  const { answer: profile, error } = useAnswer(
    (signal) => ask((options) => standings.getProfile({ accountId }, options), { signal }),
    accountId,
  );
  if (error) return <DeadEnd error={error} />;
  if (!profile?.account) return <Awaiting />;
  const { id } = profile.account;
  return (
    <section class="sheet">
      <h1>
        <Name of={profile.account} />
      </h1>
      <div class="tallies">
        {profile.standings.map(({ variant, rating, ratedPlayed, won, played }) => (
          <p key={variant}>
            {w.variants[variant]} <b>{ratedPlayed ? rating : "—"}</b>
            <small>{w.wonOf(won, played)}</small>
          </p>
        ))}
      </div>
      <h2>{w.pages.history}</h2>
      <Matches key={id} accountId={id} />
    </section>
  );
}

function Matches({ accountId }: { accountId: string }) {
  const w = words.value;
  const [filters, setFilters] = useState(NO_FILTERS);
  const [opponents, setOpponents] = useState(new Map<string, string>());
  const key = JSON.stringify(filters);
  const isFiltered = Boolean(filters.variant || filters.opponentId) || filters.rated !== undefined;

  async function fetch(pageToken: string, signal: AbortSignal) {
    const request = { accountId, pageToken, ...filters };
    const page = await ask((options) => standings.listMatches(request, options), { signal });
    const met = page.matches.flatMap((match) => opponentsIn(match, accountId));
    setOpponents((known) => new Map([...known, ...met]));
    return page;
  }

  return (
    <>
      <MatchFilters filters={filters} opponents={opponents} onChange={setFilters} />
      <Paged key={key} fetch={fetch}>
        {({ matches }) => (
          <ul class="list">
            {!matches.length && <li class="quiet">{isFiltered ? w.filters.none : w.noMatches}</li>}
            {matches.map((match) => (
              <Played key={match.table?.id} match={match} accountId={accountId} />
            ))}
          </ul>
        )}
      </Paged>
    </>
  );
}

/** The ids and names of the people on the other side. */
function opponentsIn({ table }: FinishedMatch, accountId: string): [string, string][] {
  const players = table?.players ?? [];
  const side = players.findIndex((player) => player.accountId === accountId) % 2;
  return players
    .filter((player, seat) => seat % 2 !== side && player.accountId)
    .map((player) => [player.accountId, player.name]);
}

function Played({ match, accountId }: { match: FinishedMatch; accountId: string }) {
  const w = words.value;
  const { table, result, score, finishedAt, ratingChanges } = match;
  if (!table) return null;
  const seat = table.players.findIndex((player) => player.accountId === accountId);
  const winner = result?.winningSide;
  const outcome = winner === undefined ? "over" : winner === seat % 2 ? "won" : "lost";
  const ownSide = seat % 2 === 1 ? 1 : 0;
  const change = ratingChanges[seat];
  const day = new Date(Number(finishedAt?.seconds ?? 0) * 1000);
  return (
    <li>
      <span class={`outcome ${outcome}`}>
        <b>
          {score[ownSide]} : {score[1 - ownSide]}
        </b>
        <small>
          {w.shortOutcomes[outcome]} {change !== undefined && signed(change, 0)}
        </small>
      </span>
      <Pairing table={table} firstSide={ownSide} note={w.day(day)} />
      <a class="button" href={link("review", table.id)}>
        {w.review}
      </a>
    </li>
  );
}
