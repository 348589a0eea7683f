"""What histories and the old outbox know of matches: rating changes, and some that have no log."""

from collections.abc import AsyncIterator
from copy import copy

from sqlalchemy import Connection, select

from bura.internal.v1.archiving_pb2 import MatchDetails, StoreMatchRequest
from bura.v1.standings_pb2 import FinishedMatch
from bura_cli.migration import old_keys
from bura_cli.migration.bulk_redis import BATCH_SIZE, batches
from bura_cli.migration.job import Job
from bura_cli.migration.lasting.results import undelivered
from bura_cli.migration.lasting.rows import among
from bura_cli.migration.lasting.tables import store_matches
from bura_players.matches.match import NO_RECORD, IncomingMatch, erase_names
from bura_players.storage.schema.matches import match_details, matches
from bura_serving.calls.text import ERASED_NAME

_TIME_BYTES, _SORT_KEY_BYTES = 6, 10
_FIRST_ENTRIES = 50

Summaries = list[tuple[FinishedMatch, int]]
"""Each with the time until which it was to be kept."""


async def read_histories(job: Job) -> AsyncIterator[Summaries]:
    found: Summaries = []
    async for keys in job.redis.keys(old_keys.HISTORIES, 200):
        questions = [
            question
            for key in keys
            for question in (
                ("PEXPIRETIME", key),
                ("ZRANGE", key, -1, -1),
                ("ZRANGE", key, 0, _FIRST_ENTRIES - 1),
            )
        ]
        replies = batches(await job.redis.ask_all(questions, may_be_wrong=True), 3)
        for key, (expires_ms, newest, first) in zip(keys, replies, strict=True):
            if isinstance(first, Exception) or isinstance(newest, Exception):
                await job.set_aside_whole(key)
                continue
            # The key was given the whole retention when its newest entry was added.
            life_ms = max(job.record_ms, expires_ms - _time_of(newest[0])) if newest else 0
            async for page in _pages(job, key, first):
                found += _summaries(job, key, page, life_ms)
                if len(found) >= BATCH_SIZE:
                    yield found
                    found = []
    yield found


async def _pages(job: Job, key: str, first: list[bytes]) -> AsyncIterator[list[bytes]]:
    yield first
    if len(first) == _FIRST_ENTRIES:
        async for page in job.redis.members(key, start=_FIRST_ENTRIES):
            yield page


def _time_of(entry: bytes) -> int:
    return int.from_bytes(entry[:_TIME_BYTES])


def _summaries(job: Job, key: str, entries: list[bytes], life_ms: int) -> Summaries:
    found = []
    for entry in entries:
        with job.decoding(key, entry, entry[:_SORT_KEY_BYTES].hex().encode()):
            match = FinishedMatch.FromString(entry[_SORT_KEY_BYTES:])
            if match.finished_at.ToMilliseconds() != _time_of(entry) or not match.table.players:
                raise ValueError
            found.append((match, _time_of(entry) + life_ms))
    return found


async def read_undelivered(job: Job) -> AsyncIterator[Summaries]:
    for batch in batches((await undelivered(job)).matches):
        yield [(match, job.began_ms + job.record_ms) for match in batch]


async def write_summaries(job: Job, batch: Summaries) -> int:
    changed, missing = await job.sql(_amend_stored, batch)
    arrivals = []
    for match, keep_until_ms in missing:
        if keep_until_ms > job.began_ms:  # An entry that was past its life stayed, but was hidden.
            with job.decoding("a summary of", match.SerializeToString(), match.table.id.encode()):
                arrivals.append(_without_record(match, keep_until_ms))
    return changed + (await job.sql(store_matches, arrivals) if arrivals else 0)


def _without_record(match: FinishedMatch, keep_until_ms: int) -> IncomingMatch:
    """It is in histories for the life that it had, and in no export."""
    request = StoreMatchRequest(match=match, details=MatchDetails(record_json=NO_RECORD))
    request.match.ClearField("rating_changes")
    details = IncomingMatch.checked(request).details
    return IncomingMatch(copy(match), details, False, False, False, keep_until_ms)


def _amend_stored(connection: Connection, batch: Summaries) -> tuple[int, Summaries]:
    """Returns how many it changed, and those that are not stored."""
    query = select(matches.c.table_id, matches.c.position, matches.c.summary)
    query = query.where(among(connection, matches.c.table_id, (each.table.id for each, _ in batch)))
    stored = {
        table_id: (position, FinishedMatch.FromString(summary))
        for table_id, position, summary in connection.execute(query).all()
    }
    changed = sum(
        _amend(connection, *stored[match.table.id], match)
        for match, _ in batch
        if match.table.id in stored
    )
    return changed, [each for each in batch if each[0].table.id not in stored]


def _amend(
    connection: Connection, position: int, stored: FinishedMatch, seen: FinishedMatch
) -> bool:
    """A history showed no name for someone who deleted their account during the match."""
    hidden = {each.account_id for each in seen.table.players if each.name == ERASED_NAME} - {""}
    hides = bool(hidden) and erase_names(copy(stored), b"", hidden) is not None
    rates = bool(seen.rating_changes) and not stored.rating_changes
    if hides:
        own = match_details.c.position == position
        details = connection.execute(select(match_details.c.details).where(own)).scalar_one()
        edited = erase_names(stored, details, hidden)
        connection.execute(match_details.update().where(own).values(details=edited))
    if rates:
        stored.rating_changes[:] = seen.rating_changes
    if hides or rates:
        chosen = matches.update().where(matches.c.position == position)
        connection.execute(chosen, {"summary": stored.SerializeToString()})
    return hides or rates
