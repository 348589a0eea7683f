"""Runs tournaments: starts them, pairs their entries, finishes them and hands them over.

Matchmakers lease a tournament for one step. The lease only saves work, since each change is a
compare-and-swap, and so a step that two take at once, or that one leaves half done, does no harm.
"""

import asyncio
import random
import secrets
import time
from contextlib import suppress
from functools import partial

import structlog

from bura.v1.standings_pb2 import FinishedMatch
from bura_matchmaker.bookings.booking import Booking, Entrant
from bura_matchmaker.bookings.wiring import BookingsFeature
from bura_matchmaker.keys import TOURNAMENTS_DUE_KEY
from bura_matchmaker.players import Players
from bura_matchmaker.tournaments import entering, lifecycle, scoring
from bura_matchmaker.tournaments.choice import choose_pairs
from bura_matchmaker.tournaments.draft import Draft
from bura_matchmaker.tournaments.entry import Entry
from bura_matchmaker.tournaments.names import Names
from bura_matchmaker.tournaments.plan import ID_LENGTH, Plan
from bura_matchmaker.tournaments.records import TournamentRecords
from bura_matchmaker.tournaments.schedule import Schedule
from bura_matchmaker.tournaments.store import Round, TournamentStore
from bura_matchmaker.worklist import Worklist, one_by_one
from bura_serving.redis.client import Redis
from bura_serving.refusals import Reason, Refused

log = structlog.get_logger()

_ROUND_SECONDS, _QUIET_ROUND_SECONDS = 0.4, 1
_TABLES_ASKED_AT_ONCE = 20
_HOLD_TRUSTED_SECONDS = 2


class Director:
    def __init__(
        self,
        redis: Redis,
        store: TournamentStore,
        records: TournamentRecords,
        schedule: Schedule,
        names: Names,
        bookings: BookingsFeature,
        players: Players,
    ) -> None:
        self._store = store
        self._records = records
        self._schedule = schedule
        self._names = names
        self._opener = bookings.opener
        self._seating = bookings.seating
        self._players = players
        self._holds: set[str] = set()
        self._due = Worklist(
            redis, TOURNAMENTS_DUE_KEY, batch_size=20, lease_seconds=3, poll_seconds=0.2
        )

    async def keep_directing(self) -> None:
        await self._due.keep_working(one_by_one(self._step))

    async def keep_asking_after_holds(self) -> None:
        """A result comes by its table's outbox, which lags. So the tables that keep entries waiting
        are asked whether they go on, though only a few at a time."""
        while True:
            await asyncio.sleep(_HOLD_TRUSTED_SECONDS)
            holds, self._holds = list(self._holds), set()
            for table_id in random.sample(holds, min(len(holds), _TABLES_ASKED_AT_ONCE)):
                with suppress(Refused):
                    await self._seating.is_released(table_id)

    async def _step(self, tournament_id: str) -> float | None:
        """Returns when the next is due."""
        if not (found := await self._store.round_of(tournament_id)):
            return None
        plan = found.plan
        if plan.advanced() != plan or plan.lacks_successor:
            digest = secrets.token_hex(ID_LENGTH)
            await self._store.change(plan.id, partial(lifecycle.move_on, digest=digest))
            return time.time()
        if not plan.has_started:
            return time.time() + (plan.starts - plan.now) / 1000
        if plan.is_over:
            return await self._hand_over(plan)
        if plan.is_pairing:
            return await self._pair(found)
        if plan.table_count and plan.now <= plan.finish_by:
            return time.time() + _ROUND_SECONDS
        table_ids = await self._store.tables_in_play(plan.id)
        for start in range(0, len(table_ids), _TABLES_ASKED_AT_ONCE):
            some = table_ids[start : start + _TABLES_ASKED_AT_ONCE]
            await asyncio.gather(*map(self._count_if_over, some))
        await self._store.change(plan.id, lifecycle.finish)
        return time.time()

    async def _pair(self, found: Round) -> float:
        plan, room, waiting, entries, holds = found
        self._holds |= holds
        pairs = choose_pairs(waiting, plan.entry_count, plan.table_count)
        if pairs:
            try:
                sides = [entries[side.number] for pair in pairs[:room] for side in pair]
                entrants = await self._entrants(plan, sides)
            except Refused:
                entrants = await self._entrants_as_last_seen(list(entries.values()))
                waiting = [e for e in waiting if entrants.keys() >= {*entries[e.number].accounts}]
                pairs = choose_pairs(waiting, plan.entry_count, plan.table_count)
            drafts = (Draft(plan, [entries[side.number] for side in each]) for each in pairs[:room])
            await asyncio.gather(*(self._seat(each, entrants) for each in drafts))
        if len(pairs) > room:
            return time.time()
        is_quiet = not (waiting or plan.table_count)
        return time.time() + (_QUIET_ROUND_SECONDS if is_quiet else _ROUND_SECONDS)

    async def _seat(self, draft: Draft, entrants: dict[str, Entrant]) -> None:
        """Partners sit opposite. If the booking refuses, both entries wait on."""
        rows = zip(*(side.accounts for side in draft.entries), strict=True)
        if not entrants.keys() >= set(by_seat := [each for row in rows for each in row]):
            return
        players = tuple(entrants[each] for each in by_seat)
        scoring.seat(draft, Booking(secrets.token_hex(12), draft.plan.terms, players))
        with suppress(Refused):
            if await self._store.swap(draft) and draft.booking:
                await self._opener.try_to_open(draft.booking)

    async def _entrants(self, plan: Plan, sides: list[Entry]) -> dict[str, Entrant]:
        """Whoever is banned or gone is removed instead."""
        ids, variant = [each for side in sides for each in side.accounts], plan.terms.rules.variant
        accounts = await self._players.get_all(ids, with_standings=True)
        entrants = {e.id: Entrant.of(e, variant) for e in accounts.values() if e.ban is None}
        for each in ids - entrants.keys():
            remove = partial(entering.remove, account_id=each, is_banned=each in accounts)
            await self._store.change(plan.id, remove, each)
        return entrants

    async def _entrants_as_last_seen(self, sides: list[Entry]) -> dict[str, Entrant]:
        """For when the players service is away. Nobody can be banned or deleted meanwhile."""
        members = [each for side in sides for each in side.players]
        names = await self._names.kept([each.id for each in members])
        return {
            each.id: Entrant(each.id, names[each.id], each.kind, each.rating)
            for each in members
            if each.id in names
        }

    async def _count_if_over(self, table_id: str) -> None:
        """At the time to finish, since its result may only be late."""
        try:
            table = await self._opener.describe(table_id)
        except Refused as refusal:
            if refusal.reason is not Reason.TABLE_NOT_FOUND:
                raise
            return
        if table.HasField("result"):
            await self._store.count(
                FinishedMatch(table=table.table, result=table.result, finished_at=table.finished_at)
            )

    async def _hand_over(self, plan: Plan) -> float | None:
        """A failover can lose a commit, so Redis keeps it until SQL has had it for a while."""
        if plan.repeats:
            await self._schedule.reconcile()  # Or SQL would have nothing of its series.
        if (entries := await self._store.placed(plan)) is None:
            return None
        if confirm_after := await self._records.store_finished(plan, entries):
            await self._store.change(plan.id, lifecycle.mark_handed_over)
            return time.time() + confirm_after
        await self._store.delete(plan.id)
        log.info("tournament handed over", tournament_id=plan.id)
        return None
