"""Polls each shard: advances its clock, and leases the deadlines and outbox entries now due."""

import asyncio
import time
from functools import partial

from bura_serving.redis.client import StorageUnavailable
from bura_serving.runtime.tasks import Tasks
from bura_table import metrics
from bura_table.background.outbox import Outbox
from bura_table.background.referee import Referee
from bura_table.storage.keys import SHARDS
from bura_table.storage.store import TableStore

SWEEP_SECONDS = 0.25
_BATCH_SIZE = 32
_MAX_TASKS = 2000


class Sweeper:
    def __init__(self, store: TableStore, referee: Referee, outbox: Outbox) -> None:
        self._store = store
        self._referee = referee
        self._outbox = outbox
        self._overdue = [0] * SHARDS
        metrics.OVERDUE.set_function(lambda: sum(self._overdue))
        self._tasks = Tasks()

    def start(self) -> None:
        for shard in range(SHARDS):
            self._tasks.keep_running(partial(self._keep_sweeping, shard))

    async def stop(self) -> None:
        await self._tasks.stop()

    async def _keep_sweeping(self, shard: int) -> None:
        # After a sweep that failed, nobody could move, so the next one leaves the clock alone.
        was_serving = False
        while True:
            limit = _BATCH_SIZE if len(self._tasks) < _MAX_TASKS else 0
            try:
                sweep = await self._store.sweep(shard, was_serving, limit)
            except StorageUnavailable:
                was_serving = False
            else:
                was_serving, self._overdue[shard] = True, sweep.overdue
                for table_id in sweep.table_ids:
                    self._tasks.start(self._referee.handle_deadline(table_id))
                for result in sweep.results:
                    self._tasks.start(self._outbox.deliver(shard, result))
            # All shards wake together, and so share one round trip.
            await asyncio.sleep(SWEEP_SECONDS - (time.monotonic() + 0.01) % SWEEP_SECONDS + 0.01)
