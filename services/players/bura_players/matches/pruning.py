"""Deleting old matches, a batch at a time."""

from collections.abc import AsyncIterator

from sqlalchemy import Connection, Select, bindparam, func, select, tuple_

from bura.v1.standings_pb2 import FinishedMatch
from bura_players import metrics
from bura_players.matches.store import history_rows
from bura_players.storage.database import Database
from bura_players.storage.schema.fair_play import screenings, unscreened_matches
from bura_players.storage.schema.matches import (
    NO_RESULT,
    history,
    match_details,
    matches,
    pruned_matches,
    shares,
    webhook_deliveries,
)
from bura_players.storage.schema.trainer import progress, puzzle_entries, reviews
from bura_players.times import DAY_MS, now_ms

Choice = Select[int]

_BATCH_SIZE = 200
_BY_POSITION = (
    *(match_details, webhook_deliveries, shares, screenings, unscreened_matches),
    *(reviews, progress, puzzle_entries),
)
_LEFTOVER_MS = 30 * DAY_MS
_DELETE_ENTRY = history.delete().where(
    *(column == bindparam(column.name) for column in history.primary_key)
)


async def prune(database: Database, choice: Choice) -> AsyncIterator[int]:
    """Yields how many matches each batch deleted. New matches take turns with the batches."""
    while positions := await database.read(next_batch, choice):
        deleted = await database.write(delete, choice, positions)
        metrics.MATCHES_PRUNED.inc(deleted)
        yield deleted


def count(connection: Connection, before_ms: int) -> int:
    query = select(func.count()).where(matches.c.finished_ms < before_ms)
    return connection.execute(query).scalar_one()


def finished_before(before_ms: int) -> Choice:
    query = select(matches.c.position).where(matches.c.finished_ms < before_ms)
    return query.order_by(matches.c.finished_ms)


def expired(before_ms: int, now: int) -> Choice:
    """Spares those that were migrated with longer to live, or that have only just arrived."""
    return finished_before(before_ms).where(matches.c.keep_until_ms < now)


def without_result(before_ms: int, now: int) -> Choice:
    query = select(matches.c.position).where(NO_RESULT, matches.c.archived_ms < before_ms)
    return query.where(matches.c.keep_until_ms < now).order_by(matches.c.archived_ms)


def next_batch(connection: Connection, choice: Choice) -> list[int]:
    """The search may be long, so it is done before the write lock is taken."""
    return list(connection.scalars(choice.limit(_BATCH_SIZE)))


def delete(connection: Connection, choice: Choice, positions: list[int]) -> int:
    assert choice.whereclause is not None
    chosen = matches.c.position.in_(positions), choice.whereclause  # A restore may come between.
    deleting = matches.delete().where(*chosen).returning(matches)
    rows = connection.execute(deleting).all()
    deleted = {row.position: row.summary for row in rows}
    young = [
        {"table_id": row.table_id, "archived_ms": row.archived_ms}
        for row in rows
        if row.archived_ms > now_ms() - _LEFTOVER_MS
    ]
    if young:
        connection.execute(pruned_matches.insert(), young)
    for table in _BY_POSITION:
        connection.execute(table.delete().where(table.c.position.in_(list(deleted))))
    entries = [
        row
        for position, summary in deleted.items()
        for row in history_rows(position, FinishedMatch.FromString(summary))
    ]
    if entries:
        connection.execute(_DELETE_ENTRY, entries)
    return len(deleted)


def delete_leftovers(connection: Connection, now: int) -> None:
    """Deliveries that never succeeded, and the ids of matches that no table will send again."""
    for since in (webhook_deliveries.c.queued_ms, pruned_matches.c.archived_ms):
        connection.execute(since.table.delete().where(since < now - _LEFTOVER_MS))


def delete_attempts(connection: Connection, before_ms: int) -> int:
    """One batch of those at mined puzzles. Ratings stay."""
    key, column = puzzle_entries.primary_key, puzzle_entries.c
    old = select(*key).where(column.position.is_(None), column.changed_ms < before_ms)
    deleting = puzzle_entries.delete().where(tuple_(*key).in_(old.limit(_BATCH_SIZE)))
    return connection.execute(deleting).rowcount
