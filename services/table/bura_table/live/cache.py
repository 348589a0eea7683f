"""This replica's copy of one table's state, and how it catches up with the log in Redis."""

import time

from bura_serving.redis.client import StorageUnavailable
from bura_serving.refusals import Reason, Refused
from bura_serving.runtime.tasks import Tasks
from bura_table.domain.decisions import Steps
from bura_table.domain.state import TableState, fold, fold_from_deal
from bura_table.live.audience import Audience
from bura_table.live.deferring_lock import DeferringLock
from bura_table.live.subscriber import Subscriber
from bura_table.storage.keys import TableKeys
from bura_table.storage.store import TableStore


def not_found() -> Refused:
    return Refused(Reason.TABLE_NOT_FOUND, "There is no such table. It may have expired.")


class TableCache:
    """Broadcasts every change of state to the audience, whichever replica made it."""

    def __init__(
        self, keys: TableKeys, audience: Audience, store: TableStore, tasks: Tasks
    ) -> None:
        self.keys = keys
        self.lock = DeferringLock()
        """Held around `sync` and `advance`, so that events are applied in the log's order."""
        self.state: TableState | None = None
        """None before the first sync, and if there is no such table."""
        self.is_archived = False
        self.synced_at = 0.0
        self._audience = audience
        self._store = store
        self._tasks = tasks
        self._is_sync_scheduled = False

    def now(self) -> int:
        return self._store.now(self.keys.shard)

    def advance(self, steps: Steps) -> None:
        """Applies states that are in the log, and that follow the cached one."""
        state = self.state = steps[-1] if steps else self.state
        assert state is not None
        self._audience.broadcast_events(steps, self.now())
        self._audience.broadcast_presence(state)

    async def sync(
        self, back_to: int | None = None, joining: Subscriber | None = None
    ) -> list[TableState]:
        """Catches up with the log, the chat and presence, and renews this replica's presence lease.

        Returns the latest states, reaching back at least to the cached one and to the version
        `back_to`. Returns none if there is no such table.
        """
        cached, audience = self.state, self._audience
        stored = await self._store.read(
            self.keys,
            cached if back_to is None else None,
            audience.local_seats(joining),
            audience.chat.version,
        )
        self.synced_at = time.monotonic()
        audience.connected, self.is_archived = stored.connected, stored.is_archived
        if stored.chat:
            audience.broadcast_chat(stored.chat)
        if cached and stored.is_suffix:
            steps = list(fold(stored.entries, cached))
            self.advance(steps)
            return [cached, *steps]
        return self._rebuild(stored.entries, back_to)

    def schedule_sync(self) -> None:
        """Syncs in the background. Calls made before that sync begins are coalesced."""
        if not self._is_sync_scheduled:
            self._is_sync_scheduled = True
            self._tasks.start(self._sync_or_abort_streams())

    def _rebuild(self, log: list[bytes], back_to: int | None) -> list[TableState]:
        cached = self.state
        version = cached.position.version if cached else len(log)
        history = fold_from_deal(log, version if back_to is None else min(version, back_to))
        self.state = history[-1] if history else None
        if not history:
            self._audience.abort_streams(not_found())
        elif cached and any(state.position == cached.position for state in history):
            self.advance([s for s in history if s.position.version > cached.position.version])
        else:  # Nothing was cached, or a rollback took the cached state out of the log.
            self._audience.broadcast_reset(history[-1], self.now())
            self.advance([])
        if self.is_archived:
            self._audience.finish_streams()
        return history

    async def _sync_or_abort_streams(self) -> None:
        async with self.lock:
            self._is_sync_scheduled = False
            try:
                await self.sync()
            except StorageUnavailable as refusal:
                self._audience.abort_streams(refusal)  # Another replica may still reach Redis.
