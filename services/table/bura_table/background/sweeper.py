"""Polls each shard: advances its clock, and leases the deadlines now due, and wakes the relays."""

import asyncio
import time
from collections.abc import Sequence
from functools import partial

import structlog

from bura_serving.redis.client import StorageUnavailable
from bura_serving.redis.failures import ScriptFailed
from bura_serving.refusals import Reason, Refused
from bura_serving.runtime.tasks import Tasks, report_failure
from bura_table import metrics
from bura_table.background.referee import Referee
from bura_table.background.relay import Relay
from bura_table.storage.keys import SHARDS
from bura_table.storage.store import TableStore

log = structlog.get_logger()

SWEEP_SECONDS = 0.25
_BATCH_SIZE = 32
_MAX_TASKS = 2000
_BACKOFF_SECONDS, _NEWER_FORMAT_SECONDS = 5, 60
_MAX_UNWANTED = 256


class Sweeper:
    def __init__(self, store: TableStore, referee: Referee, relays: Sequence[Relay]) -> None:
        self._store = store
        self._referee = referee
        self._relays = relays
        self._overdue = [0] * SHARDS
        metrics.OVERDUE.set_function(lambda: sum(self._overdue))
        self._unwanted: list[dict[str, float]] = [{} for _ in range(SHARDS)]
        """By shard, where this replica has failed, and until when it leaves those to others."""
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
            try:
                await self._sweep(shard, advance_clock=was_serving)
                was_serving = True
            except StorageUnavailable:
                was_serving = False
            except ScriptFailed as error:  # One shard's bad data must not restart every replica.
                report_failure(error, shard=shard)
                await asyncio.sleep(_BACKOFF_SECONDS)
            # All shards wake together, and so share one round trip.
            await asyncio.sleep(SWEEP_SECONDS - (time.monotonic() + 0.01) % SWEEP_SECONDS + 0.01)

    async def _sweep(self, shard: int, advance_clock: bool) -> None:
        if unwanted := self._unwanted[shard]:
            now = time.monotonic()
            self._unwanted[shard] = {key: until for key, until in unwanted.items() if until > now}
        limit = _BATCH_SIZE if len(self._tasks) < _MAX_TASKS else 0
        sweep = await self._store.sweep(shard, advance_clock, limit, self._unwanted[shard])
        self._overdue[shard] = sweep.overdue
        for table_id in sweep.table_ids:
            self._tasks.start(self._handle_deadline(shard, table_id))
        for relay in self._relays:
            relay.note_sweep(shard, sweep)

    async def _handle_deadline(self, shard: int, table_id: str) -> None:
        try:
            await self._referee.handle_deadline(table_id)
        except Refused as refusal:  # Anything else is tried again when its lease ends.
            if refusal.reason is Reason.NEWER_FORMAT:
                metrics.NEWER_FORMATS.inc()
                log.warning("a table has a later format", table_id=table_id, cause=str(refusal))
                self._leave(shard, table_id, _NEWER_FORMAT_SECONDS)
        except Exception as error:
            report_failure(error, table_id=table_id)
            self._leave(shard, table_id, _BACKOFF_SECONDS)

    def _leave(self, shard: int, table_id: str, seconds: float) -> None:
        if len(self._unwanted[shard]) < _MAX_UNWANTED:
            self._unwanted[shard][table_id] = time.monotonic() + seconds
