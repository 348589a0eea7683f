"""One table as this replica knows it. Redis has the last word on everything that it answers."""

import asyncio
import time
from collections.abc import Callable
from functools import partial

from bura_rules.record import Origin
from bura_serving.redis.client import StorageUnavailable
from bura_serving.refusals import Reason, Refused
from bura_serving.runtime.tasks import Tasks
from bura_table import metrics
from bura_table.domain.decisions import Steps
from bura_table.domain.events import Moved
from bura_table.domain.setup import Setup
from bura_table.domain.state import BrokenLog, Position, TableState, fold, fold_from_deal
from bura_table.live.audience import Audience
from bura_table.live.deferring_lock import Turnstile
from bura_table.live.subscriber import Subscriber
from bura_table.storage.keys import table_keys
from bura_table.storage.packing import NewChat, NewEntries, NewPresence, unpack_news
from bura_table.storage.store import TableStore

HEARTBEAT_SECONDS = 10.0
_SYNC_SECONDS = 25.0
"""A busy table renews its presence at the first beat after this long."""
_BEAT_GRID_SECONDS = 0.1
_MAX_ATTEMPTS = 8
_MAX_WAITING_NEWS = 32

_MOVES_BY = {origin: metrics.MOVES.labels(origin.value) for origin in Origin}

Decide = Callable[[TableState, int], Steps]


def not_found() -> Refused:
    return Refused(Reason.TABLE_NOT_FOUND, "There is no such table. It may have expired.")


class LiveTable:
    def __init__(
        self,
        table_id: str,
        store: TableStore,
        tasks: Tasks,
        after_commit: Callable[["LiveTable"], None],
    ) -> None:
        self.keys = table_keys(table_id)
        self.audience = Audience()
        self.cached: TableState | None = None
        self.is_archived = False
        self._store = store
        self._tasks = tasks
        self._after_commit = after_commit
        self._busy = Turnstile()
        self._synced_at = 0.0
        self._sync_is_planned = False
        self._pulse: asyncio.TimerHandle | None = None

    @property
    def state(self) -> TableState:
        if self.cached is None:
            raise not_found()
        return self.cached

    def now(self) -> int:
        return self._store.now(self.keys.shard)

    async def sync(self) -> None:
        async with self._busy:
            await self._sync()

    async def history(self) -> list[TableState]:
        """Every state so far, read afresh. Empty if there is no such table."""
        async with self._busy:
            return await self._sync(back_to=0)

    async def open(self, make_setup: Callable[[int], Setup]) -> None:
        """Creates the table, unless it exists."""
        async with self._busy:
            for _ in range(_MAX_ATTEMPTS):
                steps = [] if self.cached else [TableState.opened(make_setup(self.now()))]
                if await self._commit(steps):
                    return
        raise StorageUnavailable

    async def change(self, decide: Decide) -> Steps:
        """Stores what `decide` returns, judging again on a conflict.

        A refusal or an empty answer is also checked against Redis, since the cache may be behind,
        or on a history that was rolled back, or ahead of what the Redis replicas hold.
        """
        async with self._busy:
            if self.cached is None:
                await self._sync()
            for _ in range(_MAX_ATTEMPTS):
                state = self.state
                try:
                    steps = decide(state, self.now())
                except Refused:
                    if await self._commit([]):
                        raise
                else:
                    if await self._commit(steps):
                        return steps
        raise StorageUnavailable

    async def known(self) -> TableState:
        """The cached state, or if there is none the stored one."""
        if self.cached is None:
            async with self._busy:
                if self.cached is None:  # Another seat may have been ahead in the line.
                    await self._sync()
        return self.state

    async def subscribe(self, subscriber: Subscriber, resume_from: Position | None) -> None:
        async with self._busy:
            history = await self._sync(joining=subscriber)
            if resume_from and all(state.position != resume_from for state in history):
                history = await self._sync(resume_from.version, joining=subscriber)
            if not history:
                raise not_found()
            self.audience.admit(subscriber, resume_from, history, self.now())
            if self.is_archived:
                self.audience.dismiss()
            if self._pulse is None:
                self._store.subscriptions.add(self.keys.channel, self._hear)
                self._beat_after(HEARTBEAT_SECONDS)

    def unsubscribe(self, subscriber: Subscriber) -> None:
        self.audience.subscribers.remove(subscriber)
        if not self.audience.subscribers and self._pulse:
            self._pulse.cancel()
            self._pulse = None
            self._store.subscriptions.remove(self.keys.channel, self._hear)
        self._sync_soon()

    async def _commit(self, steps: Steps) -> bool:
        if self.is_archived:
            return True  # Its match is over for good, so there is nothing to add or confirm.
        if not await self._store.commit(self.keys, self.cached, steps):
            await self._sync()
            return False
        if steps:
            self._advance(steps)
            self._after_commit(self)
            if isinstance(event := steps[0].event, Moved):
                _MOVES_BY[event.origin].inc()
        return True

    def _advance(self, steps: Steps) -> None:
        self.cached = steps[-1] if steps else self.cached
        self.audience.tell_steps(steps, self.now())
        self.audience.tell_presence(self.state)

    async def _sync(
        self, back_to: int | None = None, joining: Subscriber | None = None
    ) -> list[TableState]:
        """Catches up. Returns the latest states, from the cached one or that version at least."""
        known = self.cached
        seats_here, chat_version = self.audience.seats(joining), self.audience.chat.version
        reading = await self._store.read(
            self.keys, known if back_to is None else None, seats_here, chat_version
        )
        self._synced_at = time.monotonic()
        self.audience.connected, self.is_archived = reading.connected, reading.archived
        if reading.chat:
            self.audience.tell_chat(reading.chat)
        if known and reading.continues:
            steps = list(fold(reading.entries, known))
            self._advance(steps)
            return [known, *steps]
        version = known.position.version if known else len(reading.entries)
        history = fold_from_deal(
            reading.entries, version if back_to is None else min(version, back_to)
        )
        self.cached = history[-1] if history else None
        if not history:
            self.audience.cut(not_found())
        elif known and any(state.position == known.position for state in history):
            self._advance([s for s in history if s.position.version > known.position.version])
        else:
            self.audience.tell_reset(self.state, self.now())
            self._advance([])
        if self.is_archived:
            self.audience.dismiss()
        return history

    def _sync_soon(self) -> None:
        if not self._sync_is_planned:
            self._sync_is_planned = True
            self._tasks.start(self._sync_or_cut())

    async def _sync_or_cut(self) -> None:
        async with self._busy:
            self._sync_is_planned = False
            try:
                await self._sync()
            except StorageUnavailable as refusal:
                self.audience.cut(refusal)  # Another replica may still reach Redis.

    def _hear(self, message: bytes | None) -> None:
        if message is None or len(self._busy.deferred) >= _MAX_WAITING_NEWS:
            self._sync_soon()
        else:
            self._busy.when_free(partial(self._read_news, message))

    def _read_news(self, message: bytes) -> None:
        state = self.cached
        match unpack_news(message):
            case NewPresence(connected) if connected != self.audience.connected:
                self._sync_soon()  # It may be older than the last reading, so read again.
            case NewChat():
                self._sync_soon()
            case NewEntries(length, entries) if state and length >= state.length:
                if entries[-1] != state.entry:
                    try:
                        self._advance(list(fold(entries, state)))
                    except BrokenLog:  # There is a gap, or the history has changed.
                        self._sync_soon()

    def _beat_after(self, seconds: float) -> None:
        seconds += -(time.monotonic() + seconds) % _BEAT_GRID_SECONDS  # To share their writes.
        self._pulse = asyncio.get_running_loop().call_later(seconds, self._beat)

    def _beat(self) -> None:
        now = time.monotonic()
        is_quiet = now - self.audience.last_told >= HEARTBEAT_SECONDS - 0.05
        if is_quiet:
            self.audience.tell_heartbeat()
        if is_quiet or now - self._synced_at >= _SYNC_SECONDS:
            self._sync_soon()
        self._beat_after(self.audience.last_told + HEARTBEAT_SECONDS - now)
