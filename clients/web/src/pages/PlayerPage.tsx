import { ask } from "../api/retrying";
import { standings } from "../api/services";
import { me } from "../api/session";
import { signed } from "../coach/figures";
import { Variant } from "../gen/bura/v1/game_pb";
import { Relation } from "../gen/bura/v1/lobby_pb";
import type { FinishedMatch } from "../gen/bura/v1/standings_pb";
import { Menu } from "../parts/Menu";
import { Name, ratingText, shownName } from "../parts/names";
import { Paged } from "../parts/Paged";
import { Awaiting, ErrorPage } from "../parts/Problem";
import { link } from "../route";
import { ChallengeLink } from "../social/Person";
import { RelationButtons, useContact } from "../social/RelationButtons";
import { useQuery } from "../state/query";
import { useRemembered } from "../state/remembered";
import { endingText } from "../table/ending";
import { say, sayEnum } from "../words";
import { dayText } from "../words/formats";
import { type Filters, isFiltered, MatchFilters } from "./MatchFilters";
import { Pairing } from "./WatchPage";

/** An account's standings and matches. With no id, the visitor's own. */
export function PlayerPage({ accountId }: { accountId: string }) {
  const {
    answer: profile,
    error,
    retry,
  } = useQuery(
    (signal) => ask((options) => standings.getProfile({ accountId }, options), { signal }),
    [accountId],
  );
  if (error) return <ErrorPage {...{ error, retry }} />;
  if (!profile?.account) return <Awaiting />;
  const { id } = profile.account;
  return (
    <section class="sheet">
      <h1>
        <Name of={profile.account} />
      </h1>
      {id !== me.value?.id && <ContactActions accountId={id} />}
      <div class="tallies">
        {profile.standings.map(({ variant, rating, provisional, ratedPlayed, won, played }) => (
          <p key={variant}>
            {sayEnum("game.variants", Variant, variant)}{" "}
            <b>{ratedPlayed ? ratingText(rating, provisional) : "—"}</b>
            <small>{say("pages.wonOf", { won, played })}</small>
          </p>
        ))}
      </div>
      <h2>{say("pages.titles.history")}</h2>
      <Matches key={id} accountId={id} />
    </section>
  );
}

function ContactActions({ accountId }: { accountId: string }) {
  const relation = useContact(accountId);
  const isBlocked = relation.contact?.relation === Relation.BLOCK;
  return (
    <div class="row">
      {!isBlocked && <ChallengeLink id={accountId} />}
      <RelationButtons {...relation} />
      <span class="quiet" role="status">
        {relation.contact &&
          (isBlocked
            ? say("social.blocked")
            : relation.contact.online
              ? say("social.online")
              : say("social.offline"))}
      </span>
    </div>
  );
}

function Matches({ accountId }: { accountId: string }) {
  const [filters, setFilters] = useRemembered<Filters & { opponentId?: string }>("filters", {});
  const { answer: met } = useQuery(
    (signal) => ask((options) => standings.listOpponents({ accountId }, options), { signal }),
    [accountId],
  );
  const opponents = new Map(met?.opponents.map(({ id, name }) => [id, name]));
  const chosen = filters.opponentId;
  if (chosen && !opponents.has(chosen)) opponents.set(chosen, say("pages.filters.chosenPlayer"));
  const noMatches =
    accountId === me.value?.id ? say("pages.noMatches") : say("pages.noPublicMatches");
  const names = [...opponents.values()];
  const told = ([id, name]: [string, string]): [string, string] => {
    const isShared = names.indexOf(name) !== names.lastIndexOf(name);
    return [id, isShared ? `${shownName(name)} · ${id.slice(0, 4)}` : shownName(name)];
  };

  function fetch(pageToken: string, signal: AbortSignal) {
    const request = { accountId, pageToken, ...filters };
    return ask((options) => standings.listMatches(request, options), { signal });
  }

  return (
    <>
      <MatchFilters filters={filters} onChange={setFilters}>
        <Menu
          label={say("pages.filters.opponent")}
          options={[["", say("pages.filters.all")], ...[...opponents].map(told)]}
          value={filters.opponentId ?? ""}
          onChange={(opponentId) => setFilters({ ...filters, opponentId })}
        />
      </MatchFilters>
      <Paged name={JSON.stringify(filters)} fetch={fetch}>
        {({ matches }) => (
          <ul class="list">
            {!matches.length && (
              <li class="quiet">{isFiltered(filters) ? say("pages.filters.none") : noMatches}</li>
            )}
            {matches.map((match) => (
              <Played key={match.table?.id} match={match} accountId={accountId} />
            ))}
          </ul>
        )}
      </Paged>
    </>
  );
}

function Played({ match, accountId }: { match: FinishedMatch; accountId: string }) {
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
          {match.voided ? say("social.host.voided") : say(`pages.shortOutcomes.${outcome}`)}{" "}
          {change !== undefined && !match.voided && signed(change, 0)}
        </small>
      </span>
      <Pairing
        table={table}
        firstSide={ownSide}
        linkedFrom={accountId}
        notes={[dayText(day), endingText(table, result, score)]}
      />
      <a class="button" href={link("review", table.id)}>
        {say("advice.review")}
      </a>
    </li>
  );
}
