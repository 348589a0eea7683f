"""Finished matches whose logs are in Redis."""

import asyncio
import json
from collections.abc import AsyncIterator

from sqlalchemy import Connection

from bura.v1.standings_pb2 import FinishedMatch
from bura_cli.migration.job import Job
from bura_cli.migration.lasting.results import applied_key
from bura_cli.migration.lasting.rows import present
from bura_players.matches import store
from bura_players.matches.match import IncomingMatch, is_scored
from bura_players.storage.schema.matches import matches
from bura_players.times import now_ms
from bura_serving.runtime.slicing import in_slices
from bura_table.background.archiving import match_to_store
from bura_table.domain.log_index import LogIndex
from bura_table.domain.replay import marks_of, states_from
from bura_table.domain.timeline import Pause
from bura_table.live.records import WholeLog
from bura_table.storage import tombstones
from bura_table.storage.keys import SHARD_KEYS, pattern_of, table_id_in, table_keys
from bura_table.storage.packing import decompressed, entries_in, join_frames

_LOGS_AT_ONCE = 200
_ANY_WEBHOOK = ["migration"]
"""No address has this id, so the players service hands these deliveries to those that it has."""


async def packed_logs(job: Job) -> AsyncIterator[list[str]]:
    """Their keys, without those that hold tombstones."""
    async for keys in job.redis.keys(pattern_of("archive"), _LOGS_AT_ONCE):
        asked = (("GETRANGE", key, 0, len(tombstones.PREFIX) - 1) for key in keys)
        starts = await job.redis.ask_all(asked, may_be_wrong=True)
        yield [key for key, start in zip(keys, starts, strict=True) if start != tombstones.PREFIX]


async def read_tables(job: Job) -> AsyncIterator[list[str]]:
    """With those in play, since only its log tells whether a match is over."""
    async for keys in job.redis.keys(pattern_of("log"), _LOGS_AT_ONCE):
        yield keys
    async for keys in packed_logs(job):
        yield keys


async def write_tables(job: Job, keys: list[str]) -> int:
    stored = await job.sql(present, matches.c.table_id, map(table_id_in, keys))
    keys = [key for key in keys if table_id_in(key) not in stored]
    questions = [question for key in keys for question in _questions_about(key)]
    replies, arrivals = iter(await job.redis.ask_all(questions, may_be_wrong=True)), []
    for key in keys:
        expires_ms, log, pauses, is_unsent = (next(replies) for _ in range(4))
        if isinstance(log, Exception):
            await job.set_aside_whole(key)
        elif log:
            with job.decoding(key, log if isinstance(log, bytes) else join_frames(log)):
                if arrival := await _arrival(log, pauses):
                    arrivals.append(_as_promised(job, arrival, expires_ms, bool(is_unsent)))
        await asyncio.sleep(0)  # The client's probes of Redis must not time out.
    await _add_rating_changes(job, [each.match for each in arrivals])
    return await job.sql(store_matches, arrivals)


def store_matches(connection: Connection, arrivals: list[IncomingMatch]) -> int:
    return store.store(connection, arrivals, _ANY_WEBHOOK, now_ms()).new if arrivals else 0


def _questions_about(key: str) -> list[tuple[str | int, ...]]:
    table = table_keys(table_id_in(key))
    shard = SHARD_KEYS[table.shard]
    return [
        ("PEXPIRETIME", key),
        ("LRANGE", key, 0, -1) if key.endswith(":log") else ("GET", key),
        ("HGET", shard.clock, "pauses"),
        ("ZSCORE", shard.archive_outbox, table.id),
    ]


async def _arrival(log: bytes | list[bytes], pauses: bytes | None) -> IncomingMatch | None:
    entries = await in_slices(entries_in(decompressed(log))) if isinstance(log, bytes) else log
    index = LogIndex.of(await in_slices(marks_of(entries)))
    [final] = states_from(entries, index, len(entries) - 1)
    if not final.match.is_over or final.setup.is_load_test:
        return None
    known_pauses = [Pause(*each) for each in json.loads(pauses or b"[]")]
    return IncomingMatch.checked(await match_to_store(WholeLog(final, entries), known_pauses))


def _as_promised(
    job: Job, arrival: IncomingMatch, expires_ms: int, is_unsent: bool
) -> IncomingMatch:
    """Only a match that was on its way to an archive is news. Its TTL was not its retention."""
    if is_unsent or expires_ms < 0:
        expires_ms = arrival.match.finished_at.ToMilliseconds() + job.record_ms
    is_news = is_unsent and arrival.is_news
    return arrival._replace(is_news=is_news, is_to_count=False, keep_until_ms=expires_ms)


async def _add_rating_changes(job: Job, found: list[FinishedMatch]) -> None:
    """The histories have those that this misses, but each costs an update."""
    rated = [match for match in found if match.table.rated and is_scored(match)]
    replies = await job.redis.ask_all(("GET", applied_key(match)) for match in rated)
    for match, applied in zip(rated, replies, strict=True):
        with job.decoding(applied_key(match), applied):
            match.rating_changes[:] = json.loads(applied or b"[]")
