"""This replica's copy of one table's state, and how it catches up with the log in Redis."""

import time
from collections.abc import Callable

from bura.internal.v1.archiving_pb2 import GetMatchResponse
from bura_serving.redis.client import StorageUnavailable
from bura_serving.refusals import Reason, Refused, internal_error, players_unavailable
from bura_serving.runtime.slicing import in_slices
from bura_serving.runtime.tasks import Tasks
from bura_table.domain.decisions import Steps
from bura_table.domain.log_index import LogIndex
from bura_table.domain.replay import marks_of, states_from
from bura_table.domain.state import BrokenLog, TableState, fold
from bura_table.live.audience import Audience
from bura_table.live.damage import Quarantine, damaged, report_unreadable
from bura_table.live.deferring_lock import DeferringLock
from bura_table.live.subscriber import Subscriber
from bura_table.live.turn_alerts import TurnAlerts
from bura_table.storage.archived import Archive, log_of
from bura_table.storage.keys import TableKeys
from bura_table.storage.packing import decompressed, entries_in
from bura_table.storage.store import StoredTable, TableStore
from bura_table.storage.tombstones import DAMAGED, Tombstone

_MAX_READS = 3
_FRESH_SECONDS = 0.1


def not_found() -> Refused:
    return Refused(Reason.TABLE_NOT_FOUND, "There is no such table. It may have expired.")


class TableCache:
    """Broadcasts every change of state to the audience, whichever replica made it."""

    def __init__(
        self,
        keys: TableKeys,
        audience: Audience,
        store: TableStore,
        archive: Archive,
        quarantine: Quarantine,
        alerts: TurnAlerts,
        tasks: Tasks,
    ) -> None:
        self.keys = keys
        self.lock = DeferringLock()
        """Held around every read and `advance`, so that events are applied in the log's order."""
        self.state: TableState | None = None
        """None before the first sync, and if there is no such table."""
        self.why_missing: Callable[[], Refused] = not_found
        """Why there is no state."""
        self.is_sealed = False
        """Whether the log is packed or in the archive, and so will never grow."""
        self.is_in_redis = False
        self.was_lost_in_play = False
        """Whether Redis was found to hold nothing of it, when its match was last seen going on."""
        self.tombstone: Tombstone | None = None
        self.archived: GetMatchResponse | None = None
        """Set if the state came from the archive."""
        self.synced_at = 0.0
        self._audience = audience
        self._store = store
        self._archive = archive
        self._quarantine = quarantine
        self._alerts = alerts
        self._alerted_seats: int | None = None
        """As this replica last told the matchmaker."""
        self._tasks = tasks
        self._frames = b""
        """The sealed log that the state came from."""
        self._is_sync_scheduled = False

    def now(self) -> int:
        return self._store.now(self.keys.shard)

    def advance(self, steps: Steps) -> None:
        """Applies states that are in the log, and that follow the cached one."""
        state = self.state = steps[-1] if steps else self.state
        assert state is not None
        self._audience.broadcast_events(steps, now := self.now())
        self._audience.broadcast_presence(state, now)
        if not state.match.is_over:
            self._note_alert(state)

    async def sync(self, joining: Subscriber | None = None) -> Steps:
        """Catches up with Redis, and renews this replica's presence lease. It asks no archive.

        Returns the states that followed the cached one, if it did not have to read the whole log.
        """
        cached = None if self.is_sealed else self.state
        stored: StoredTable | None = await self._read(cached, joining)
        if cached and stored and stored.is_suffix:
            try:
                steps = await in_slices(fold(stored.entries, cached))
            except BrokenLog:
                stored = None
            else:
                self.advance(steps)
                return steps
        await self._load(stored, joining)
        return []

    async def read_log(
        self, joining: Subscriber | None = None, only_redis: bool = False
    ) -> list[bytes]:
        """Every entry, up to `state`. With `only_redis`, none for a table that is not there."""
        entries = await self._load(None, joining)
        if not self.is_in_redis and only_redis:
            return []
        if not self.is_in_redis and not self.archived:
            await self.read_archive()
        if self.state is None:
            raise self.why_missing()
        return entries or await in_slices(entries_in(self._frames))

    async def read_archive(self) -> None:
        """For a table that is not in Redis. Each time, since the archive erases and prunes."""
        if archived := await self.fetch_archived():
            await self._adopt(lambda: log_of(archived))
            self.archived = archived

    async def fetch_archived(self) -> GetMatchResponse | None:
        if self.tombstone == DAMAGED:
            return None
        archived = await self._archive.get(self.keys.id)
        if not archived:
            self._forget(not_found)
        return archived

    def schedule_sync(self) -> None:
        """Syncs in the background. Calls made before that sync begins are coalesced."""
        if not self._is_sync_scheduled:
            self._is_sync_scheduled = True
            self._tasks.start(self._sync_or_abort_streams())

    def _note_alert(self, state: TableState) -> None:
        seats = self._audience.attendance.seats_to_alert(state)
        if seats == self._alerted_seats or state.setup.is_load_test:
            return
        # With no stream here, no notification says who is connected elsewhere.
        is_fresh = state.length == 1 or time.monotonic() - self.synced_at < _FRESH_SECONDS
        if is_fresh or self._audience.subscribers:
            self._alerted_seats = seats
            self._alerts.note(self.keys.id, seats, is_dealt=bool(state.match.hand))
        else:
            self.schedule_sync()

    async def _read(self, after: TableState | None, joining: Subscriber | None) -> StoredTable:
        audience = self._audience
        seats = audience.local_seats(joining)
        stored = await self._store.read(self.keys, after, seats, audience.chat)
        self.synced_at, audience.attendance = time.monotonic(), stored.attendance
        if joining:  # Another replica may have sent an alert for it.
            self._alerted_seats = None
        if stored.chat != audience.chat:
            audience.broadcast_chat(stored.chat)
        return stored

    async def _load(self, stored: StoredTable | None, joining: Subscriber | None) -> list[bytes]:
        """Takes the state from all that Redis holds. Returns the log, unless it is sealed."""
        for _ in range(_MAX_READS):
            stored = stored or await self._read(None, joining)
            if not stored.entries:
                await self._load_sealed(stored)
                return []
            try:
                await self._rebuild(stored.entries)
            except BrokenLog:
                await self._quarantine.set_aside(self.keys, stored.entries)
                stored = None
            else:
                self.is_in_redis, self.is_sealed = True, False
                self.tombstone, self.archived, self._frames = None, None, b""
                return stored.entries
        raise StorageUnavailable

    async def _load_sealed(self, stored: StoredTable) -> None:
        self.is_in_redis, self.tombstone = bool(stored.packed), stored.tombstone
        tombstone, state = stored.tombstone, self.state
        if stored.packed:
            await self._adopt(lambda: decompressed(stored.packed))
            self.archived = None
        elif self.archived or (tombstone and state and tombstone.tag == state.position.tag):
            self._seal()
        elif tombstone:
            self._forget(damaged if tombstone == DAMAGED else players_unavailable)
        else:
            self.was_lost_in_play |= bool(state and not state.match.is_over)
            self._forget(not_found)

    async def _adopt(self, read_frames: Callable[[], bytes]) -> None:
        try:
            if (frames := read_frames()) != self._frames or self.state is None:
                await self._rebuild(await in_slices(entries_in(frames)))
        except BrokenLog as error:  # Its match is over and its seats are free, so it is left be.
            report_unreadable(self.keys, error)
            self._forget(damaged)
            raise damaged() from None
        self._frames = frames
        self._seal()

    async def _rebuild(self, entries: list[bytes]) -> None:
        """Changes nothing before its last `await`, so it is safe to cancel."""
        cached, log_index = self.state, LogIndex.of(await in_slices(marks_of(entries)))
        known = log_index.index_of_position(*cached.position) if cached else None
        start = len(entries) - 1 if known is None else known
        states = await in_slices(states_from(entries, log_index, start))
        self.state = states[-1]
        # Nothing was cached, or a rollback or an erased name took the cached state out of the log.
        if known is None and not (cached and _is_same_ending(cached, states[-1])):
            self._audience.broadcast_reset(states[-1], self.now())
        self.advance(states[1:])

    def _seal(self) -> None:
        self.is_sealed = True
        self._audience.finish_streams()

    def _forget(self, why_missing: Callable[[], Refused]) -> None:
        if self.state and self.state.match.is_over:  # Its streams have their result to send.
            self._audience.finish_streams()
        else:
            self._audience.abort_streams(why_missing())
        self.state, self.why_missing, self.archived = None, why_missing, None
        self.is_sealed = self.tombstone is not None

    async def _sync_or_abort_streams(self) -> None:
        async with self.lock:
            self._is_sync_scheduled = False
            try:
                await self.sync()
            except Refused as refusal:  # Another replica may reach Redis.
                self._audience.abort_streams(refusal)
            except Exception:
                self._audience.abort_streams(internal_error())
                raise


def _is_same_ending(before: TableState, after: TableState) -> bool:
    """Erasing a name changes a finished log's tags, and nothing that a stream must be reset for."""
    return before.match.is_over and before.match == after.match
