import { useSignal } from "@preact/signals";
import { useEffect, useLayoutEffect, useMemo } from "preact/hooks";
import { reasonOf } from "../api/refusals";
import type { Face } from "../cards/cards";
import { useAdvice } from "../coach/advice";
import { CoachPanel } from "../coach/CoachPanel";
import { useMatchMessages } from "../embedding/match-messages";
import type { Table } from "../gen/bura/v1/table_pb";
import { useKeys } from "../input/keys";
import { GuestNotice } from "../parts/GuestNotice";
import { Awaiting, ErrorPage } from "../parts/Problem";
import { prefer, preferences } from "../preferences";
import { moveOn } from "../route";
import { useQuery } from "../state/query";
import { useFixedTerms } from "../terms/fixed-terms";
import { HouseRulesPanel } from "../terms/HouseRuleList";
import { isOwnTurn } from "../title";
import { TournamentPanel } from "../tournaments/AtTable";
import { linesBeforeFork, Tutor } from "../trainer/on-demand";
import { say } from "../words";
import { Chat } from "./Chat";
import { Controls } from "./Controls";
import { Felt } from "./Felt";
import type { Frame } from "./frames";
import { sinceLastTrick } from "./history";
import { LiveTable } from "./live-table";
import { Moves } from "./Moves";
import { TableMenu } from "./TableMenu";
import { TakeBack } from "./TakeBack";
import { useWakeLock } from "./wake-lock";

export function TablePage({ id, isSpectator }: { id: string; isSpectator: boolean }) {
  const live = useMemo(() => new LiveTable(id, isSpectator, linesBeforeFork), [id, isSpectator]);
  const error = useQuery(
    async (signal) => {
      try {
        await live.follow(signal);
      } catch (failure) {
        // A player's own address, passed to a friend, is an offer to watch.
        if (isSpectator || live.info.value || reasonOf(failure) !== "NOT_YOUR_TABLE") throw failure;
        moveOn("watch", id);
      }
    },
    [live],
  ).error;
  const [table, frame] = [live.info.value, live.framePlayer.frame.value];
  if (error) return <ErrorPage error={error} />;
  if (table && frame) return <LoadedTable {...{ live, table, frame }} />;
  return <Awaiting text={live.isLost.value ? say("table.reconnecting") : undefined} />;
}

function LoadedTable({ live, table, frame }: { live: LiveTable; table: Table; frame: Frame }) {
  const { view } = frame;
  const picks = useSignal<Face[]>([]);
  const legal = live.legalMoves.value;
  const isSeated = view.seat !== undefined;
  const allowsCoach = isSeated && !table.rated && !table.tournament;
  const hasCoach = allowsCoach && !view.matchResult;
  const mayBeCoached = allowsCoach && preferences.value.coach;
  const tutor = mayBeCoached ? preferences.value.tutor : undefined;
  const hidesPiles = hasCoach && tutor === "count";
  const isSettled = frame.moment === "play" && view === live.latest.value?.view;
  const advice = useAdvice(
    hasCoach && tutor === "always" && isSettled && view.handNumber ? view : undefined,
    view.handResult ? 0 : view.handNumber,
  );
  const company = [...table.players.keys()].filter(
    (seat) => seat !== view.seat && !table.players[seat]?.computer,
  );

  useKeys({ C: () => prefer({ coach: !preferences.value.coach }) }, undefined, {
    isHarmless: true,
  });

  useLayoutEffect(() => {
    picks.value = [];
  }, [view.handNumber]);

  useFixedTerms(table);
  useWakeLock(!view.matchResult);
  useMatchMessages(table, view);

  const isToAct = legal.length > 0 && !live.isLost.value;
  useEffect(() => {
    isOwnTurn.value = isToAct;
    return () => {
      isOwnTurn.value = false;
    };
  }, [isToAct]);

  return (
    <div class="room">
      <h1 class="unseen">{say("table.table")}</h1>
      <Felt {...{ live, table, frame, hidesPiles }} picks={picks.value}>
        {isSeated && !view.matchResult && (
          <Controls
            {...{ view, legal, picks }}
            best={legal.length ? advice.answer?.moves[0]?.move : undefined}
            onPlay={(move) => live.play(move)}
            warnsOfShortPile
            onGoOn={live.framePlayer.isBehind.value ? live.framePlayer.skip : undefined}
          />
        )}
        {(tutor === "mistakes" || hidesPiles) && <Tutor {...{ live, table, view }} />}
      </Felt>
      <div class="aside">
        {table.tournament && (
          <TournamentPanel id={table.tournament.id} name={table.tournament.name} />
        )}
        {hasCoach && <CoachPanel {...{ table, view, advice, picks }} />}
        {isSeated && !company.length && <TakeBack {...{ live, table }} />}
        {isSeated && view.matchResult && <GuestNotice />}
        <HouseRulesPanel rules={table.rules} />
        {isSeated && company.length > 0 && <Chat {...{ live, table, company }} />}
        <Moves
          lines={hidesPiles ? sinceLastTrick(live.history.value) : live.history.value}
          table={table}
        />
        <TableMenu tableId={table.id} view={view} />
      </div>
    </div>
  );
}
