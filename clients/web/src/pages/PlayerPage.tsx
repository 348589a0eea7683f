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
      <Paged
        fetch={(pageToken, signal) =>
          ask((options) => standings.listMatches({ accountId, pageToken }, options), { signal })
        }
      >
        {({ matches }) => (
          <ul class="list">
            {!matches.length && <li class="quiet">{w.noMatches}</li>}
            {matches.map((match) => (
              <Played key={match.table?.id} match={match} accountId={id} />
            ))}
          </ul>
        )}
      </Paged>
    </section>
  );
}

function Played({ match, accountId }: { match: FinishedMatch; accountId: string }) {
  const w = words.value;
  const { table, result, score, finishedAt, ratingChanges } = match;
  if (!table) return null;
  const seat = table.players.findIndex((player) => player.accountId === accountId);
  const winner = result?.winningSide;
  const outcome = winner === undefined ? "over" : winner === seat % 2 ? "won" : "lost";
  const change = ratingChanges[seat];
  const day = new Date(Number(finishedAt?.seconds ?? 0) * 1000);
  return (
    <li>
      <span class={`outcome ${outcome}`}>
        <b>{score.join(" : ")}</b>
        <small>
          {w.shortOutcomes[outcome]} {change !== undefined && signed(change, 0)}
        </small>
      </span>
      <Pairing table={table} note={w.day(day)} />
      <a class="button" href={link("review", table.id)}>
        {w.review}
      </a>
    </li>
  );
}
