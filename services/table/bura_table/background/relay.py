"""Delivers each finished match to a subscribed consumer, until the consumer confirms it.

Each consumer has its own outbox and its own relay, so one that is away delays no other.
"""

import asyncio
import time
from contextlib import suppress
from typing import NamedTuple, Protocol

from bura_serving.redis.client import StorageUnavailable
from bura_serving.refusals import Reason, Refused
from bura_serving.runtime.tasks import Tasks, report_failure
from bura_table.live.records import WholeLog
from bura_table.live.tables import Tables
from bura_table.storage.consumer_outbox import ConsumerOutbox
from bura_table.storage.keys import SHARDS, TableKeys
from bura_table.storage.store import TableStore

_POLL_SECONDS = 1
_BATCH_SIZE = 4
_MAX_OFFERS = 16
_POSTPONE_SECONDS = 30
TOMBSTONE_SECONDS = 86_400
"""Far longer than a matchmaker goes on asking for a table, once it has had the result."""


class Receipt(NamedTuple):
    tombstone: bytes = b""
    """From the consumer that keeps matches, once Redis need not."""
    ask_again_in: float = 0
    """Seconds, from a consumer that has the match but could yet lose it."""


class Consumer(Protocol):
    name: str
    """`ShardKeys` has an outbox named after it."""

    async def receive(self, keys: TableKeys, match: WholeLog) -> Receipt:
        """Must be idempotent, and raise `Refused` while the consumer is away."""


class Relay:
    def __init__(
        self,
        consumer: Consumer,
        outbox: ConsumerOutbox,
        tables: Tables,
        store: TableStore,
        tasks: Tasks,
    ) -> None:
        self.backlog = 0
        self._consumer = consumer
        self._outbox = outbox
        self._tables = tables
        self._store = store
        self._tasks = tasks
        self._offers = 0
        self._away_since: float | None = None

    @property
    def seconds_away(self) -> float:
        return time.monotonic() - self._away_since if self._away_since else 0

    def offer(self, table_id: str) -> None:
        """For a match that this replica has just ended. If it is not taken now, a poll finds it."""
        if self._offers < _MAX_OFFERS and not self._away_since:
            self._offers += 1
            self._tasks.start(self._deliver_offer(table_id))

    async def keep_relaying(self) -> None:
        while True:
            with suppress(StorageUnavailable):
                while await self._relay_what_is_due():
                    pass
            await asyncio.sleep(_POLL_SECONDS)

    async def _relay_what_is_due(self) -> bool:
        """A few matches at a time, so that a backlog starves no play. Returns whether to go on."""
        polled = await asyncio.gather(*(self._outbox.lease(shard, 0) for shard in range(SHARDS)))
        self.backlog = sum(each.waiting for each in polled)
        if not self.backlog:
            self._away_since = None
        due = [shard for shard, each in enumerate(polled) if each.due]
        for shard in due:
            leased = await self._outbox.lease(shard, 1 if self._away_since else _BATCH_SIZE)
            if not all(await asyncio.gather(*map(self._deliver, leased.table_ids))):
                return False
        return bool(due)

    async def _deliver_offer(self, table_id: str) -> None:
        try:
            await self._deliver(table_id)
        finally:
            self._offers -= 1

    async def _deliver(self, table_id: str) -> bool:
        """False means that no other match would fare better just now."""
        with self._tables.using(table_id) as table:
            try:
                match = await table.finished_log()
                receipt = await self._consumer.receive(table.keys, match) if match else Receipt()
            except StorageUnavailable:
                return False
            except Exception as error:
                return await self._handle_failure(table.keys, error)
            if match:
                self._away_since = None
            if receipt.ask_again_in:
                await self._outbox.postpone(table.keys, receipt.ask_again_in)
            else:
                await self._outbox.remove(table.keys, receipt.tombstone, TOMBSTONE_SECONDS)
            return True

    async def _handle_failure(self, keys: TableKeys, error: Exception) -> bool:
        if not isinstance(error, Refused):
            report_failure(error, table_id=keys.id)
        elif error.reason is Reason.TABLE_DAMAGED:
            await self._outbox.remove(keys)
            return True
        elif error.reason is not Reason.NEWER_FORMAT:
            self._away_since = self._away_since or time.monotonic()
            return False
        await self._outbox.postpone(keys, _POSTPONE_SECONDS)
        return True
