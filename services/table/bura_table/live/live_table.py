"""What a caller can do with one table: read it, change it and subscribe to it."""

import asyncio
from collections.abc import Callable, Iterable
from itertools import islice

from bura.internal.v1.archiving_pb2 import GetMatchResponse
from bura_serving.redis.client import StorageUnavailable
from bura_serving.refusals import Refused
from bura_serving.runtime.tasks import Tasks
from bura_table.domain.decisions import Steps, require_over
from bura_table.domain.replay import states_from
from bura_table.domain.setup import Setup
from bura_table.domain.state import LogPosition, TableState
from bura_table.live.audience import Audience
from bura_table.live.cache import TableCache
from bura_table.live.committer import Committer
from bura_table.live.damage import Quarantine
from bura_table.live.heartbeat import HeartbeatTimer
from bura_table.live.listener import NotificationListener
from bura_table.live.records import WholeLog
from bura_table.live.subscriber import Subscriber
from bura_table.live.turn_alerts import TurnAlerts
from bura_table.storage.archived import Archive
from bura_table.storage.keys import table_keys
from bura_table.storage.store import TableStore
from bura_table.storage.tombstones import Tombstone

_MAX_ATTEMPTS = 8

Decide = Callable[[TableState, int], Steps]
"""From the current state and the shard's time to what should be appended. It must be pure."""
CheckReader = Callable[[bool, list[str]], None]
"""Given whether a table is public, and the account ids at it. It refuses by raising."""


class LiveTable:
    def __init__(
        self,
        table_id: str,
        store: TableStore,
        archive: Archive,
        committer: Committer,
        quarantine: Quarantine,
        alerts: TurnAlerts,
        tasks: Tasks,
    ) -> None:
        self.keys = table_keys(table_id)
        self.audience = Audience()
        self._committer = committer
        self._tasks = tasks
        self._cache = TableCache(
            self.keys, self.audience, store, archive, quarantine, alerts, tasks
        )
        self._listener = NotificationListener(self._cache, self.audience, store)
        self._heartbeat = HeartbeatTimer(self._cache, self.audience)
        self._record = b"", ""
        """The head of a finished log, and its record."""

    @property
    def cached(self) -> TableState | None:
        return self._cache.state

    @property
    def state(self) -> TableState:
        """The cached state, which may be stale. Refuses if there is none."""
        if (state := self._cache.state) is None:
            raise self.why_missing()
        return state

    @property
    def is_sealed(self) -> bool:
        return self._cache.is_sealed

    @property
    def is_in_redis(self) -> bool:
        return self._cache.is_in_redis

    @property
    def was_lost_in_play(self) -> bool:
        return self._cache.was_lost_in_play

    @property
    def tombstone(self) -> Tombstone | None:
        return self._cache.tombstone

    @property
    def archived(self) -> GetMatchResponse | None:
        return self._cache.archived

    def why_missing(self) -> Refused:
        return self._cache.why_missing()

    def now(self) -> int:
        return self._cache.now()

    async def load(self) -> TableState:
        """The cached state of a live table. A finished one may have been erased, or expired."""
        if self.cached is None or self.cached.match.is_over:
            async with self._cache.lock:
                if self.cached is None or self.cached.match.is_over:  # Unless just loaded.
                    await self._read_through()
        return self.state

    async def refresh(self) -> TableState:
        """The stored state, from Redis or else the archive."""
        async with self._cache.lock:
            await self._read_through()
        return self.state

    async def sync(self) -> None:
        """With Redis alone, so it works while the archive is away."""
        async with self._cache.lock:
            await self._cache.sync()

    def schedule_sync(self) -> None:
        self._cache.schedule_sync()

    async def finished_log(self) -> WholeLog | None:
        """None unless Redis holds the log, and the match is over."""
        async with self._cache.lock:
            entries = await self._cache.read_log(only_redis=True)
            return WholeLog(self.state, entries) if entries and self.state.match.is_over else None

    async def confirmed_log(self) -> WholeLog:
        """If its match is over, no failover can undo that, so its secrets may be shown."""
        for _ in range(_MAX_ATTEMPTS):
            async with self._cache.lock:
                entries, latest = await self._cache.read_log(), self.state
                if not latest.match.is_over or await self._committer.commit(self._cache, []):
                    return WholeLog(latest, entries)
        raise StorageUnavailable

    async def record_json(self, check_reader: CheckReader = lambda public, seated: None) -> str:
        """Built once while the table is in memory. The archive's is passed on as it is."""
        cache = self._cache
        async with cache.lock:
            await cache.sync()
            if not cache.is_in_redis:
                if not (archived := await cache.fetch_archived()):
                    raise self.why_missing()
                table = archived.match.table
                check_reader(table.public, [player.account_id for player in table.players])
                return archived.details.record_json
        state = self.state
        check_reader(state.setup.public, [player.account_id for player in state.setup.players])
        if self._record[0] != state.head:
            if not state.match.is_over:
                await self.change(require_over)
            match = await self.confirmed_log()
            require_over(match.latest, self.now())
            self._record = match.latest.head, await match.record_json()
        return self._record[1]

    async def open(self, make_setup: Callable[[int], Setup]) -> None:
        """Creates the table, unless it exists or has a tombstone."""
        async with self._cache.lock:
            for _ in range(_MAX_ATTEMPTS):
                steps = [] if self.cached else [TableState.opened(make_setup(self.now()))]
                if await self._committer.commit(self._cache, steps):
                    return
        raise StorageUnavailable

    async def change(self, decide: Decide) -> Steps:
        """Commits what `decide` returns, by optimistic concurrency: on a conflict it decides again.

        A refusal or an empty answer is also confirmed against Redis, since the cache may be stale,
        or on a history that was rolled back, or ahead of what the Redis replicas hold.
        """
        cache = self._cache
        async with cache.lock:
            for _ in range(_MAX_ATTEMPTS):
                if cache.state is None:
                    await self._read_through()
                state = self.state
                try:
                    steps = decide(state, cache.now())
                except Refused:
                    if await self._committer.commit(cache, []):
                        raise
                else:
                    try:
                        if await self._committer.commit(cache, steps):
                            return steps
                    except (asyncio.CancelledError, StorageUnavailable):
                        if steps:  # They may be stored all the same, and nobody has been told.
                            self._tasks.start(self.confirm())
                        raise
        raise StorageUnavailable

    async def confirm(self) -> None:
        """Returns once `state` is the end of the log, and as durable as an acknowledged move."""
        await self.change(_append_nothing)

    async def subscribe(
        self,
        subscriber: Subscriber,
        resume_from: LogPosition | None,
        may_read_log: Callable[[], bool],
    ) -> None:
        async with self._cache.lock:
            try:
                recent = await self._cache.sync(joining=subscriber)
                if self.cached is None:
                    await self._cache.read_archive()
                missed = await self._missed(resume_from, recent, subscriber, may_read_log())
                log_index = self.state.log_index
                reset = bool(resume_from and log_index.index_of_position(*resume_from) is None)
                self.audience.admit(subscriber, self.state, missed, reset, self.now())
            except BaseException:
                self.schedule_sync()  # Or the presence lease would go on showing the seat as here.
                raise
            if self.is_sealed:
                self.audience.finish_streams()
            if not self._heartbeat.is_running:
                self._listener.start()
                self._heartbeat.start()

    def unsubscribe(self, subscriber: Subscriber) -> None:
        self.audience.dismiss(subscriber)
        if not self.audience.subscribers and self._heartbeat.is_running:
            self._heartbeat.stop()
            self._listener.stop()
        self._cache.schedule_sync()  # It takes the seat out of this replica's presence lease.

    async def _read_through(self) -> None:
        await self._cache.sync()
        if not self._cache.is_in_redis:
            await self._cache.read_archive()

    async def _missed(
        self,
        position: LogPosition | None,
        recent: Steps,
        subscriber: Subscriber,
        may_read_log: bool,
    ) -> Iterable[TableState] | None:
        """The states after `position`, or None if the log has no such position or may not be read.

        They are replayed as the stream takes them, so a long way back holds neither lock nor loop.
        """
        if not position or (index := self.state.log_index.index_of_position(*position)) is None:
            return None
        if (count := self.state.length - 1 - index) <= len(recent):
            return recent[len(recent) - count :]
        if not may_read_log:
            return None
        entries, log_index = await self._cache.read_log(subscriber), self.state.log_index
        if (index := log_index.index_of_position(*position)) is None:
            return None
        return islice(states_from(entries, log_index, index), 1, None)


def _append_nothing(state: TableState, now: int) -> Steps:
    return []
