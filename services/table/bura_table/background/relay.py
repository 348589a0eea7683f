"""Delivers each finished match to one consumer, until the consumer confirms it.

Each consumer has its own outbox and its own relay, so one that is away stops no other.
"""

import asyncio
import time
from contextlib import suppress
from typing import Protocol

from bura_serving.redis.client import StorageUnavailable
from bura_serving.refusals import Reason, Refused
from bura_serving.runtime.tasks import Tasks, report_failure
from bura_table.background.sealing import remains_of
from bura_table.domain.state import TableState
from bura_table.live.live_table import LiveTable
from bura_table.live.tables import Tables
from bura_table.storage.consumer_outbox import ConsumerOutbox
from bura_table.storage.keys import SHARDS
from bura_table.storage.store import Sweep
from bura_table.storage.tombstones import DAMAGED, DAMAGED_SECONDS, Remains

_BATCH_SIZE = 8
_MAX_OFFERS, _OFFERS_AT_ONCE = 2000, 32
_REST_SECONDS, _POSTPONE_SECONDS = 0.25, 30
_TURN_SECONDS = 0.75
"""Less than the lease that commit.lua gives the replica that ends a match."""
_UNREADABLE = Remains(b"", DAMAGED_SECONDS)

Delivery = asyncio.Task[None]


class Consumer(Protocol):
    name: str
    """`ShardKeys` has an outbox named after it."""

    def wants(self, final: TableState | None) -> bool:
        """None stands for a table of which nothing can be read."""

    async def receive(self, table: LiveTable, final: TableState | None) -> float:
        """Returns the seconds after which to deliver it again, or 0 if it is there to stay.

        It must be idempotent, and raise `Refused` while the consumer is away.
        """


class Relay:
    def __init__(
        self, consumer: Consumer, outbox: ConsumerOutbox, tables: Tables, tasks: Tasks
    ) -> None:
        self._consumer = consumer
        self._outbox = outbox
        self._tables = tables
        self._tasks = tasks
        self._waiting = [0] * SHARDS
        self._due_shards: dict[int, None] = {}
        """In the order in which they take turns."""
        self._has_work = asyncio.Event()
        self._offers, self._offer_slots = 0, asyncio.Semaphore(_OFFERS_AT_ONCE)
        self._away_since: float | None = None

    @property
    def backlog(self) -> int:
        return sum(self._waiting)

    @property
    def seconds_away(self) -> float:
        return time.monotonic() - self._away_since if self._away_since else 0

    def offer(self, final: TableState, after: Delivery | None = None) -> Delivery | None:
        """For a match that this replica has just ended. If this fails, a sweep finds it.

        It waits a moment for the delivery that it comes `after`. It returns its own, unless the
        consumer is away, and so not worth waiting for.
        """
        if self._offers >= _MAX_OFFERS or not self._consumer.wants(final):
            return None
        self._offers += 1
        delivery = self._tasks.start(self._deliver_offer(final.setup.table_id, after))
        return None if self._away_since else delivery

    def note_sweep(self, shard: int, sweep: Sweep) -> None:
        due, self._waiting[shard] = sweep.backlogs[self._outbox.key(shard)]
        if due:
            self._due_shards[shard] = None
            self._has_work.set()
        elif self._away_since and not self.backlog:  # Another replica has delivered them.
            self._away_since = None

    async def keep_relaying(self) -> None:
        while await self._has_work.wait():
            self._has_work.clear()
            with suppress(StorageUnavailable):
                while self._due_shards:
                    await self._relay_batch(next(iter(self._due_shards)))

    async def _relay_batch(self, shard: int) -> None:
        """A few matches at a time, so that a backlog starves no play."""
        del self._due_shards[shard]
        limit = 1 if self._away_since else _BATCH_SIZE
        table_ids = await self._outbox.lease(shard, limit)
        if not all(await asyncio.gather(*map(self._deliver, table_ids))):
            await asyncio.sleep(_REST_SECONDS)
        elif len(table_ids) == limit:
            self._due_shards[shard] = None

    async def _deliver_offer(self, table_id: str, after: Delivery | None) -> None:
        try:
            if after:
                await asyncio.wait([after], timeout=_TURN_SECONDS)
            async with self._offer_slots:
                await self._deliver(table_id)
        finally:
            self._offers -= 1

    async def _deliver(self, table_id: str) -> bool:
        """False means that no other match would fare better just now."""
        with self._tables.using(table_id) as table:
            try:
                await self._hand_over(table)
            except StorageUnavailable:
                return False
            except Exception as error:
                if not isinstance(error, Refused):
                    report_failure(error, table_id=table_id)
                elif error.reason is not Reason.NEWER_FORMAT:
                    self._away_since = self._away_since or time.monotonic()
                    return False
                await self._outbox.postpone(table.keys, _POSTPONE_SECONDS)
            return True

    async def _hand_over(self, table: LiveTable) -> None:
        try:
            await table.sync()
        except Refused as refusal:
            if refusal.reason is not Reason.TABLE_DAMAGED:
                raise
        final = table.cached if table.is_in_redis else None
        if final and not final.match.is_over:  # A rollback has undone its end.
            return
        if (table.is_in_redis or table.tombstone == DAMAGED) and self._consumer.wants(final):
            again_in = await self._consumer.receive(table, final)
            self._away_since = None
            if again_in:
                await self._outbox.postpone(table.keys, again_in)
                return
        await self._outbox.remove(table.keys, remains_of(final) if final else _UNREADABLE)
