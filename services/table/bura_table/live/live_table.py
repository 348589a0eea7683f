"""What a caller can do with one table: read it, change it and subscribe to it."""

import asyncio
from collections.abc import Callable

from bura_serving.redis.client import StorageUnavailable
from bura_serving.refusals import Refused
from bura_serving.runtime.tasks import Tasks
from bura_table.domain.decisions import Steps
from bura_table.domain.setup import Setup
from bura_table.domain.state import LogPosition, TableState
from bura_table.live.audience import Audience
from bura_table.live.cache import TableCache, not_found
from bura_table.live.committer import Committer
from bura_table.live.heartbeat import HeartbeatTimer
from bura_table.live.listener import NotificationListener
from bura_table.live.subscriber import Subscriber
from bura_table.storage.keys import table_keys
from bura_table.storage.store import TableStore

_MAX_ATTEMPTS = 8

Decide = Callable[[TableState, int], Steps]
"""From the current state and the shard's time to what should be appended. It must be pure."""


class LiveTable:
    def __init__(
        self, table_id: str, store: TableStore, committer: Committer, tasks: Tasks
    ) -> None:
        self.keys = table_keys(table_id)
        self.audience = Audience()
        self._committer = committer
        self._tasks = tasks
        self._cache = TableCache(self.keys, self.audience, store, tasks)
        self._listener = NotificationListener(self._cache, self.audience, store)
        self._heartbeat = HeartbeatTimer(self._cache, self.audience)

    @property
    def cached(self) -> TableState | None:
        return self._cache.state

    @property
    def state(self) -> TableState:
        """The cached state, which may be stale. Refuses if there is none."""
        if (state := self._cache.state) is None:
            raise not_found()
        return state

    @property
    def is_archived(self) -> bool:
        return self._cache.is_archived

    def now(self) -> int:
        return self._cache.now()

    async def load(self) -> TableState:
        """The cached state, or on a cache miss the stored one."""
        if self._cache.state is None:
            async with self._cache.lock:
                if self._cache.state is None:  # The lock's last holder may have loaded it.
                    await self._cache.sync()
        return self.state

    async def sync(self) -> None:
        async with self._cache.lock:
            await self._cache.sync()

    async def history(self) -> list[TableState]:
        """Every state so far, read from Redis. Empty if there is no such table."""
        async with self._cache.lock:
            return await self._cache.sync(back_to=0)

    async def open(self, make_setup: Callable[[int], Setup]) -> None:
        """Creates the table, unless it exists."""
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
            if cache.state is None:
                await cache.sync()
            for _ in range(_MAX_ATTEMPTS):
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

    async def subscribe(self, subscriber: Subscriber, resume_from: LogPosition | None) -> None:
        async with self._cache.lock:
            history = await self._cache.sync(joining=subscriber)
            if resume_from and all(state.position != resume_from for state in history):
                history = await self._cache.sync(resume_from.version, joining=subscriber)
            if not history:
                raise not_found()
            self.audience.admit(subscriber, resume_from, history, self.now())
            if self.is_archived:
                self.audience.finish_streams()
            if not self._heartbeat.is_running:
                self._listener.start()
                self._heartbeat.start()

    def unsubscribe(self, subscriber: Subscriber) -> None:
        self.audience.subscribers.remove(subscriber)
        if not self.audience.subscribers and self._heartbeat.is_running:
            self._heartbeat.stop()
            self._listener.stop()
        self._cache.schedule_sync()  # It takes the seat out of this replica's presence lease.


def _append_nothing(state: TableState, now: int) -> Steps:
    return []
