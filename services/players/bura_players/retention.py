"""Deleting what is too old, by the settings."""

import asyncio
from collections.abc import Callable
from contextlib import suppress
from functools import partial

import structlog
from sqlalchemy import Column, Connection, select, tuple_

from bura_players.accounts import links, throttle
from bura_players.fair_play import findings, queue
from bura_players.feed import changes
from bura_players.matches import pruning
from bura_players.moderation import audit, notices, reports
from bura_players.storage import identity
from bura_players.storage.database import Database
from bura_players.storage.schema.accounts import sign_in_links
from bura_players.storage.schema.fair_play import coach_questions, screenings, unscreened_matches
from bura_players.storage.schema.moderation import account_links
from bura_players.storage.schema.moderation import notices as notice_rows
from bura_players.times import DAY_MS, now_ms
from bura_players.tournaments import finished
from bura_serving.refusals import Refused

log = structlog.get_logger()

_NO_RESULT_DAYS, _REPORT_DAYS = 7, 90
_SWEEP_SECONDS = 60
_BATCH_SIZE = 1000
_EXPIRING = (
    (sign_in_links.c.expires_ms, 0),
    (account_links.c.seen_ms, links.KEPT_DAYS),
    (notice_rows.c.made_ms, notices.KEPT_DAYS),
    (unscreened_matches.c.due_ms, queue.KEPT_DAYS),
    (screenings.c.finished_ms, findings.EVIDENCE_DAYS),
    (coach_questions.c.asked_ms, findings.QUESTION_DAYS),
)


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
    for column, kept_days in _EXPIRING:
        await delete_all(partial(_delete_some, column), kept_days)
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


def _delete_some(time: Column[int], connection: Connection, before_ms: int) -> int:
    key = time.table.primary_key
    old = select(*key).where(time < before_ms).limit(_BATCH_SIZE)
    return connection.execute(time.table.delete().where(tuple_(*key).in_(old))).rowcount
