"""Runs tournaments: starts them, pairs their entries, finishes them and hands them over.

Matchmakers lease a tournament for one step. The lease only saves work, since each script checks
what it was told, and so a step that two take at once, or that one leaves half done, does no harm.
"""

import asyncio
import secrets
import time

import structlog

from bura.v1 import tournament_pb2 as api
from bura.v1.standings_pb2 import FinishedMatch
from bura_matchmaker.bookings.booking import Booking, Entrant
from bura_matchmaker.bookings.opener import Opener
from bura_matchmaker.keys import TOURNAMENTS_DUE_KEY
from bura_matchmaker.players import Players
from bura_matchmaker.tournaments.choice import Candidate, Pair, choose_pairs
from bura_matchmaker.tournaments.names import Names
from bura_matchmaker.tournaments.plan import ID_LENGTH, Plan
from bura_matchmaker.tournaments.records import TournamentRecords
from bura_matchmaker.tournaments.schedule import Schedule
from bura_matchmaker.tournaments.store import Round, TournamentStore
from bura_matchmaker.worklist import Worklist, one_by_one
from bura_serving.calls.pages import LARGEST_PAGE_SIZE
from bura_serving.redis.client import Redis
from bura_serving.refusals import Reason, Refused

log = structlog.get_logger()

_ROUND_SECONDS, _QUIET_ROUND_SECONDS = 0.4, 1
_TABLES_ASKED_AT_ONCE = 20


class Director:
    def __init__(
        self,
        redis: Redis,
        store: TournamentStore,
        records: TournamentRecords,
        schedule: Schedule,
        names: Names,
        opener: Opener,
        players: Players,
    ) -> None:
        self._store = store
        self._records = records
        self._schedule = schedule
        self._names = names
        self._opener = opener
        self._players = players
        self._due = Worklist(
            redis, TOURNAMENTS_DUE_KEY, batch_size=20, lease_seconds=3, poll_seconds=0.2
        )

    async def keep_directing(self) -> None:
        await self._due.keep_working(one_by_one(self._step))

    async def _step(self, tournament_id: str) -> float | None:
        """Returns when the next is due."""
        if not (found := await self._store.round_of(tournament_id)):
            return None
        plan = found.plan
        if plan.state == api.TOURNAMENT_STATE_UPCOMING:
            return time.time() + (plan.starts - plan.now) / 1000
        if plan.repeats and not plan.has_next:
            await self._store.add_successor(plan, plan.successor(secrets.token_hex(ID_LENGTH)))
        if plan.outcome:
            return await self._hand_over(plan)
        if plan.announced != (state := api.TournamentState.Name(plan.state)):
            await self._store.announce(plan.id, state)
        if plan.state == api.TOURNAMENT_STATE_RUNNING:
            return await self._pair(found)
        if plan.now > plan.finish_by:
            table_ids = (await self._store.tables_in_play(plan.id))[:_TABLES_ASKED_AT_ONCE]
            await asyncio.gather(*(self._close_table(plan, each) for each in table_ids))
        elif plan.table_count:
            return time.time() + _ROUND_SECONDS
        await self._store.finish(plan.id)
        return time.time()

    async def _pair(self, found: Round) -> float:
        plan, room, waiting = found
        pairs = choose_pairs(waiting, plan.entry_count, plan.table_count)
        if pairs:
            try:
                entrants = await self._entrants(plan, [side for p in pairs[:room] for side in p])
            except Refused:
                entrants = await self._entrants_as_last_seen(plan, waiting)
                waiting = [each for each in waiting if entrants.keys() >= set(each.accounts)]
                pairs = choose_pairs(waiting, plan.entry_count, plan.table_count)
            tables = [(pair, b) for pair in pairs[:room] if (b := _booking(plan, pair, entrants))]
            booked = await self._store.seat(plan, tables)
            await asyncio.gather(*map(self._opener.try_to_open, booked))
        if len(pairs) > room:
            return time.time()
        is_quiet = not (waiting or plan.table_count)
        return time.time() + (_QUIET_ROUND_SECONDS if is_quiet else _ROUND_SECONDS)

    async def _entrants(self, plan: Plan, sides: list[Candidate]) -> dict[str, Entrant]:
        """Whoever is banned or gone is paused instead."""
        ids, variant = [each for side in sides for each in side.accounts], plan.terms.rules.variant
        accounts = (await self._players.get_all(ids, with_standings=True)).values()
        entrants = {each.id: Entrant.of(each, variant) for each in accounts if each.ban is None}
        for account_id in ids - entrants.keys():
            await self._store.pause(plan.id, account_id, api.PAUSE_CAUSE_REMOVED)
        return entrants

    async def _entrants_as_last_seen(
        self, plan: Plan, sides: list[Candidate]
    ) -> dict[str, Entrant]:
        """For when the players service is away. Nobody can be banned or deleted meanwhile."""
        ids = [each for side in sides for each in side.accounts]
        names = await self._names.kept(ids)
        return {
            each.account_id: Entrant(each.account_id, name, each.kind, each.rating)
            for each in await self._store.players_in(plan.id, ids)
            if (name := names.get(each.account_id))
        }

    async def _close_table(self, plan: Plan, table_id: str) -> None:
        """Its result may only be late, so the table is asked whether it ended in time."""
        try:
            table = await self._opener.describe(table_id)
        except Refused as refusal:
            if refusal.reason is not Reason.TABLE_NOT_FOUND:
                raise
            table = None
        if table and table.HasField("result"):
            await self._store.count(
                FinishedMatch(table=table.table, result=table.result, finished_at=table.finished_at)
            )
        else:
            await self._store.give_up(plan.id, table_id)

    async def _hand_over(self, plan: Plan) -> float | None:
        """A failover can lose a commit, so Redis keeps it until SQL has had it for a while."""
        if plan.repeats:
            await self._schedule.reconcile()  # Or SQL would have nothing of its series.
        standings: list[api.TournamentEntry] = []
        while view := await self._store.view(plan.id, len(standings), LARGEST_PAGE_SIZE):
            standings += view.standings
            if len(standings) < view.tournament.entry_count:
                continue
            if confirm_after := await self._records.store_finished(view.tournament, standings):
                await self._store.mark_handed_over(plan.id)
                return time.time() + confirm_after
            await self._store.delete(plan.id)
            log.info("tournament handed over", tournament_id=plan.id, outcome=plan.outcome)
            break
        return None


def _booking(plan: Plan, pair: Pair, entrants: dict[str, Entrant]) -> Booking | None:
    """Partners sit opposite."""
    by_seat = [each for row in zip(*(side.accounts for side in pair), strict=True) for each in row]
    if not entrants.keys() >= set(by_seat):
        return None
    return Booking(secrets.token_hex(12), plan.terms, tuple(entrants[each] for each in by_seat))
