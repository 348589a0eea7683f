"""Deleting what is too old, by the settings."""

import asyncio
from collections.abc import Callable
from contextlib import suppress

import structlog
from sqlalchemy import Connection

from bura_players.accounts import throttle
from bura_players.feed import changes
from bura_players.matches import pruning
from bura_players.moderation import audit, reports
from bura_players.storage import identity
from bura_players.storage.database import Database
from bura_players.times import DAY_MS, now_ms
from bura_players.tournaments import finished
from bura_serving.refusals import Refused

log = structlog.get_logger()

_NO_RESULT_DAYS, _REPORT_DAYS = 7, 90
_SWEEP_SECONDS = 60


async def sweep(database: Database, record_days: float | None, now: int) -> None:
    async def delete_all(delete_some: Callable[[Connection, int], int], days: float = 0) -> None:
        while await database.write(delete_some, now - int(days * DAY_MS)):
            pass

    promised_days = (await database.read(identity.read)).record_days
    days = record_days or promised_days
    await database.write(pruning.delete_leftovers, now)
    await delete_all(changes.delete_old)
    await delete_all(changes.delete_superseded)
    await delete_all(throttle.delete_full)
    await delete_all(reports.delete_old, days or _REPORT_DAYS)
    choices = [pruning.without_result(now - _NO_RESULT_DAYS * DAY_MS, now)]
    if days:
        choices.append(pruning.expired(now - int(days * DAY_MS), now))
        await delete_all(pruning.delete_attempts, days)
        await delete_all(finished.delete_some, days)
        if promised_days:  # That promise covered the audit log too.
            await delete_all(audit.delete_old, days)
    if deleted := sum([count for each in choices async for count in pruning.prune(database, each)]):
        log.info("old matches deleted", matches=deleted)


async def keep_sweeping(database: Database, record_days: float | None) -> None:
    while True:
        with suppress(Refused):
            await database.measure_size()
            await sweep(database, record_days, now_ms())
        await asyncio.sleep(max(1, min(_SWEEP_SECONDS, (record_days or 1) * 86_400)))
