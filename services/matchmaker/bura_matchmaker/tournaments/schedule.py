"""Keeps unfinished tournaments in SQL, and brings back those that Redis has lost.

It compares each tournament's version in the two stores and mends what differs, so it needs no
account of what went wrong: an outage, a failover, a restore and a migration all look alike.
"""

from contextlib import suppress
from functools import partial

import structlog

from bura.internal.v1.tournament_data_pb2 import ScheduledTournament
from bura_matchmaker.players import TIMEOUT_SECONDS, Players
from bura_matchmaker.shared_run import SharedRun
from bura_matchmaker.tournaments import lifecycle
from bura_matchmaker.tournaments.names import Names
from bura_matchmaker.tournaments.plan import Plan
from bura_matchmaker.tournaments.records import TournamentRecords
from bura_matchmaker.tournaments.store import TournamentStore
from bura_matchmaker.tournaments.swap import HANDED_OVER
from bura_serving.refusals import Refused
from bura_serving.runtime.tasks import Tasks

log = structlog.get_logger()


class Schedule:
    def __init__(
        self,
        store: TournamentStore,
        records: TournamentRecords,
        players: Players,
        names: Names,
        tasks: Tasks,
    ) -> None:
        self._store = store
        self._records = records
        self._players = players
        self._names = names
        self._reconciling = SharedRun(self._reconcile, tasks)

    def reconcile_soon(self) -> None:
        self._reconciling.request()

    async def reconcile(self) -> None:
        """Returns once each store has all that the other had at the call."""
        await self._reconciling.wait(TIMEOUT_SECONDS)

    async def try_to_save(self) -> None:
        """Before a change is acknowledged. If SQL is away, it gets the change when it is back."""
        with suppress(Refused):
            await self.reconcile()

    async def _reconcile(self) -> None:
        """SQL is read first, or a tournament that is made in between would seem lost."""
        saved = await self._records.scheduled_versions()
        live = await self._store.versions()
        lost = [await self._records.scheduled(each) for each in saved.keys() - live.keys()]
        # The latest of a series goes first, so that an earlier one sees that it has a successor.
        for each in sorted(filter(None, lost), key=_start_of, reverse=True):
            await self._recover(each)
        for tournament_id, version in live.items():
            is_unsaved = version > saved.get(tournament_id, HANDED_OVER)
            if is_unsaved and (snapshot := await self._store.snapshot(tournament_id)):
                await self._records.store_scheduled(snapshot)

    async def _recover(self, saved: ScheduledTournament) -> None:
        plan = Plan.from_message(saved.tournament)
        dates = await self._store.dates_of(plan.series)
        plan = plan._replace(has_next=any(each.starts > plan.starts for each in dates))
        named = [plan.maker] * bool(plan.maker) + [each.account_id for each in saved.entries]
        accounts = await self._players.get_all(named, with_standings=True)
        admitted = {each.id: each for each in accounts.values() if each.ban is None}
        recover = partial(lifecycle.recover, saved=saved, admitted=admitted)
        await self._store.change(plan.id, recover, if_missing=plan)
        await self._names.keep({each.id: each.name for each in accounts.values()})
        log.warning("tournament brought back from the database", tournament_id=plan.id)


def _start_of(saved: ScheduledTournament) -> int:
    return saved.tournament.options.starts_at.ToMilliseconds()
