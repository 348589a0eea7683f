"""Deleting old matches, a batch at a time."""

from sqlalchemy import Connection, Select, bindparam, func, select, tuple_

from bura.v1.standings_pb2 import FinishedMatch
from bura_archive.storage.matches import history_rows
from bura_archive.storage.schema import (
    NO_RESULT,
    early_rating_changes,
    history,
    match_details,
    matches,
    progress,
    puzzle_entries,
    reviews,
    webhook_deliveries,
)

Choice = Select[int]

_BATCH_SIZE = 200
_DELETE_ENTRY = history.delete().where(
    *(column == bindparam(column.name) for column in history.primary_key)
)


def count(connection: Connection, before_ms: int) -> int:
    query = select(func.count()).where(matches.c.finished_ms < before_ms)
    return connection.execute(query).scalar_one()


def finished_before(before_ms: int) -> Choice:
    query = select(matches.c.position).where(matches.c.finished_ms < before_ms)
    return query.order_by(matches.c.finished_ms)


def expired(before_ms: int, now_ms: int) -> Choice:
    """Spares those that came from Redis with longer to live, or that are yet to be confirmed."""
    return finished_before(before_ms).where(matches.c.keep_until_ms < now_ms)


def without_result(before_ms: int, now_ms: int) -> Choice:
    query = select(matches.c.position).where(NO_RESULT, matches.c.archived_ms < before_ms)
    return query.where(matches.c.keep_until_ms < now_ms).order_by(matches.c.archived_ms)


def next_batch(connection: Connection, choice: Choice) -> list[int]:
    """The search may be long, so it is done before the write lock is taken."""
    return list(connection.scalars(choice.limit(_BATCH_SIZE)))


def delete(connection: Connection, choice: Choice, positions: list[int]) -> int:
    assert choice.whereclause is not None
    chosen = matches.c.position.in_(positions), choice.whereclause  # A restore may come between.
    deleting = matches.delete().where(*chosen).returning(matches.c.position, matches.c.summary)
    deleted = {row.position: row.summary for row in connection.execute(deleting)}
    for table in (match_details, webhook_deliveries, reviews, progress, puzzle_entries):
        connection.execute(table.delete().where(table.c.position.in_(list(deleted))))
    entries = [
        row
        for position, summary in deleted.items()
        for row in history_rows(position, FinishedMatch.FromString(summary))
    ]
    if entries:
        connection.execute(_DELETE_ENTRY, entries)
    return len(deleted)


def delete_leftovers(connection: Connection, before_ms: int) -> None:
    """Deliveries that never succeeded, and rating changes whose match never came."""
    for since in (webhook_deliveries.c.queued_ms, early_rating_changes.c.received_ms):
        connection.execute(since.table.delete().where(since < before_ms))


def delete_attempts(connection: Connection, before_ms: int) -> int:
    """One batch of those at mined puzzles. Ratings stay."""
    key, column = puzzle_entries.primary_key, puzzle_entries.c
    old = select(*key).where(column.position.is_(None), column.changed_ms < before_ms)
    deleting = puzzle_entries.delete().where(tuple_(*key).in_(old.limit(_BATCH_SIZE)))
    return connection.execute(deleting).rowcount
