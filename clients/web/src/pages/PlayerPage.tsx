import { useState } from "preact/hooks";
import { ask } from "../api/retrying";
import { standings } from "../api/services";
import { me } from "../api/session";
import { signed } from "../coach/figures";
import { Variant } from "../gen/bura/v1/game_pb";
import { Relation } from "../gen/bura/v1/lobby_pb";
import type { FinishedMatch } from "../gen/bura/v1/standings_pb";
import { useAnswer, useRemembered } from "../parts/hooks";
import { Name, ratingText, shownName } from "../parts/names";
import { Paged } from "../parts/Paged";
import { Awaiting, ErrorPage } from "../parts/Problem";
import { link } from "../route";
import { ChallengeLink } from "../social/Person";
import { RelationButtons, useContact } from "../social/RelationButtons";
import { endingText } from "../table/ending";
import { say, sayEnum } from "../words";
import { dayText } from "../words/formats";
import { type Filters, isFiltered, MatchFilters, Menu } from "./MatchFilters";
import { Pairing } from "./WatchPage";

/** An account's standings and matches. With no id, the visitor's own. */
export function PlayerPage({ accountId }: { accountId: string }) {
  const {
    answer: profile,
    error,
    retry,
  } = useAnswer(
    (signal) => ask((options) => standings.getProfile({ accountId }, options), { signal }),
    accountId,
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
  const [opponents, setOpponents] = useState(new Map<string, string>());
  const names = [...opponents.values()];
  const told = ([id, name]: [string, string]): [string, string] => {
    const isShared = names.indexOf(name) !== names.lastIndexOf(name);
    return [id, isShared ? `${shownName(name)} · ${id.slice(0, 4)}` : shownName(name)];
  };

  async function fetch(pageToken: string, signal: AbortSignal) {
    const request = { accountId, pageToken, ...filters };
    const page = await ask((options) => standings.listMatches(request, options), { signal });
    const met = page.matches.flatMap((match) => opponentsIn(match, accountId));
    setOpponents((known) => new Map([...known, ...met]));
    return page;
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
              <li class="quiet">
                {isFiltered(filters) ? say("pages.filters.none") : say("pages.noMatches")}
              </li>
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

/** The ids and names of the people on the other side. */
function opponentsIn({ table }: FinishedMatch, accountId: string): [string, string][] {
  const players = table?.players ?? [];
  const side = players.findIndex((player) => player.accountId === accountId) % 2;
  return players
    .filter((player, seat) => seat % 2 !== side && player.accountId)
    .map((player) => [player.accountId, player.name]);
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
          {say(`pages.shortOutcomes.${outcome}`)} {change !== undefined && signed(change, 0)}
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
