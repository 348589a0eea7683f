import { useState } from "preact/hooks";
import { ask, follow } from "../api/retrying";
import { tournaments } from "../api/services";
import { isNameless, me } from "../api/session";
import {
  Admission,
  type Tournament,
  TournamentState,
  type TournamentView,
} from "../gen/bura/v1/tournament_pb";
import { LinkToShare } from "../parts/LinkToShare";
import { SideNames } from "../parts/names";
import { Awaiting, ErrorPage, Problem } from "../parts/Problem";
import { link } from "../route";
import { useAction } from "../state/action";
import { useQuery } from "../state/query";
import { useRemembered } from "../state/remembered";
import { isVisible } from "../state/tabs";
import { HouseRuleList } from "../terms/HouseRuleList";
import { basicTermsText, clockText } from "../terms/terms-text";
import { say, sayEnum } from "../words";
import { Countdown } from "./Countdown";
import { isOver } from "./entries";
import { OwnEntry } from "./OwnEntry";
import { entriesText, playersText, scheduleText } from "./Rows";
import { PAGE_SIZE, Standings } from "./Standings";
import { clockFrom, lengthText, type ServerClock } from "./time";

/** A hidden page does not watch: it would hold a connection, and its player would be paired. */
function useLiveView(code: string, skip: number) {
  const [latest, setLatest] = useState<{ view: TournamentView; clock: ServerClock }>();
  const [isLost, setIsLost] = useState(false);
  const isWatching = isVisible.value;
  const query = { tournament: code, pageSize: PAGE_SIZE, skip };
  const error = useQuery(
    async (signal) => {
      // A proxy that restarts may close the stream as if all were well.
      let hasEnded = false;
      while (isWatching && !hasEnded) {
        await follow((options) => tournaments.watchTournament({ query }, options), {
          signal,
          onLost: () => setIsLost(true),
          onMessage({ view }) {
            if (!view?.tournament) return;
            hasEnded = isOver(view.tournament);
            setIsLost(false);
            setLatest({ view, clock: clockFrom(view.now) });
          },
        });
      }
    },
    [`${isNameless() || me.value?.id} ${isWatching} ${skip}`],
  ).error;
  return { latest, isLost, error };
}

function Outcome({ tournament: { state, winners, cancelReason } }: { tournament: Tournament }) {
  if (state === TournamentState.CANCELLED) {
    return (
      <p class="problem" role="status">
        {say("tournaments.wasCancelled")}{" "}
        {cancelReason && <bdi>{say("social.quoted", { text: cancelReason })}</bdi>}
      </p>
    );
  }
  return (
    <p class="winner" role="status">
      {winners.length
        ? say("tournaments.winner", { names: playersText(winners) })
        : say("tournaments.nobodyScored")}
    </p>
  );
}

function Tables({ view: { tables } }: { view: TournamentView }) {
  if (!tables.length) return null;
  return (
    <section class="part">
      <h2>{say("pages.liveTables")}</h2>
      <ul class="list">
        {tables.map(({ table }) => {
          if (!table) return null;
          const isOwn = table.players.some(({ accountId }) => accountId === me.value?.id);
          return (
            <li key={table.id}>
              <p class="pairing">
                <span>
                  <SideNames table={table} side={0} /> — <SideNames table={table} side={1} />
                </span>
              </p>
              <a class="button" href={link(isOwn ? "table" : "watch", table.id)}>
                {isOwn ? say("social.sitDown") : say("pages.watch")}
              </a>
            </li>
          );
        })}
      </ul>
    </section>
  );
}

function CancelButton({ code }: { code: string }) {
  const action = useAction();
  const [isAsking, setIsAsking] = useState(false);
  const cancel = () => ask((call) => tournaments.cancelTournament({ tournament: code }, call));
  return (
    <div class="row">
      {isAsking && (
        <button type="button" class="danger" onClick={() => action.run(cancel)}>
          {say("tournaments.reallyCancel")}
        </button>
      )}
      <button type="button" onClick={() => setIsAsking(!isAsking)}>
        {isAsking ? say("tournaments.keep") : say("tournaments.cancel")}
      </button>
      <Problem error={action.error} />
    </div>
  );
}

function Facts({ tournament }: { tournament: Tournament }) {
  const { options, maker, repeatSeconds } = tournament;
  const facts = [
    scheduleText(tournament),
    sayEnum("tournaments.admitted", Admission, options?.admission ?? 0),
    entriesText(tournament),
    !options?.public && say("tournaments.onlyByLink"),
    repeatSeconds > 0 && say("tournaments.recurs"),
    maker && say("tournaments.madeBy", { name: playersText([maker]) }),
  ];
  return (
    <p>
      {basicTermsText(options?.rules, options?.rated)} · {clockText(options?.clock)}
      <br />
      <small>{facts.filter(Boolean).join(" · ")}</small>
    </p>
  );
}

export function TournamentPage({ code }: { code: string }) {
  const [skip, setSkip] = useRemembered("skip", 0);
  const { latest, isLost, error } = useLiveView(code, skip);
  if (error) return <ErrorPage error={error} />;
  const tournament = latest?.view.tournament;
  if (!tournament) return <Awaiting text={isLost ? say("social.connectionLost") : undefined} />;

  const { view, clock } = latest;
  const { options, state, maker } = tournament;
  const mayCancel = state === TournamentState.UPCOMING && maker?.accountId === me.value?.id;
  const isHeld = view.maintenance && state === TournamentState.RUNNING;
  return (
    <section class="sheet tournament">
      <header class="row spread">
        <h1>
          <bdi>{options?.name}</bdi>
        </h1>
        <Countdown {...{ tournament, clock }} />
      </header>
      {(isLost || isHeld) && (
        <p class="problem" role="alert">
          {isLost ? say("social.connectionLost") : say("tournaments.maintenance")}
        </p>
      )}
      <Facts tournament={tournament} />
      <HouseRuleList rules={options?.rules} />
      {isOver(tournament) && <Outcome tournament={tournament} />}
      <OwnEntry tournament={tournament} entry={view.ownEntry} />
      <Standings {...{ view, skip }} onSkip={setSkip} />
      <Tables view={view} />
      {tournament.unlisted && tournament.maker?.accountId === me.value?.id && (
        <p class="quiet">{say("tournaments.unlisted")}</p>
      )}
      <LinkToShare to={link("tournament", tournament.code)} />
      <details>
        <summary>{say("tournaments.howScored")}</summary>
        <p>{say("tournaments.scoring.wins")}</p>
        <p>{say("tournaments.scoring.ties")}</p>
        <p>{say("tournaments.scoring.absence")}</p>
        <p>
          {say("tournaments.scoring.lastMatches", {
            timeToFinish: lengthText(options?.finishSeconds ?? 0),
          })}
        </p>
      </details>
      {mayCancel && <CancelButton code={tournament.code} />}
    </section>
  );
}
