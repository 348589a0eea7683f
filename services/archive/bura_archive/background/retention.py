"""Deleting what is too old: by the settings, or on request."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import suppress

import structlog

from bura_archive import metrics
from bura_archive.background.clock import now_ms
from bura_archive.storage import pruning, tournaments
from bura_archive.storage.database import Database
from bura_serving.refusals import Refused

log = structlog.get_logger()

_DAY_MS = 86_400_000
_NO_RESULT_DAYS, _LEFTOVER_DAYS = 7, 30
_SWEEP_SECONDS = 60


async def prune(database: Database, choice: pruning.Choice) -> AsyncIterator[int]:
    """Yields how many matches each batch deleted. New matches take turns with the batches."""
    while positions := await database.read(pruning.next_batch, choice):
        deleted = await database.write(pruning.delete, choice, positions)
        metrics.MATCHES_PRUNED.inc(deleted)
        yield deleted


async def sweep(database: Database, record_days: float | None, now: int) -> None:
    await database.write(pruning.delete_leftovers, now - _LEFTOVER_DAYS * _DAY_MS)
    choices = [pruning.without_result(now - _NO_RESULT_DAYS * _DAY_MS, now)]
    if record_days:
        before_ms = now - int(record_days * _DAY_MS)
        choices.append(pruning.expired(before_ms, now))
        for delete_some in (pruning.delete_attempts, tournaments.delete_some):
            while await database.write(delete_some, before_ms):
                pass
    if deleted := sum([count for choice in choices async for count in prune(database, choice)]):
        log.info("old matches deleted", matches=deleted)


async def keep_sweeping(database: Database, record_days: float | None) -> None:
    while True:
        with suppress(Refused):
            await database.measure_size()
            await sweep(database, record_days, now_ms())
        await asyncio.sleep(max(1, min(_SWEEP_SECONDS, (record_days or 1) * 86_400)))
