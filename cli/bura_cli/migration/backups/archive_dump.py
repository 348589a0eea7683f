"""An archive's tables, out of and into a database that has the schema of its own revision."""

from collections import Counter
from collections.abc import Iterable, Iterator
from typing import Any

from alembic.runtime.migration import MigrationContext
from sqlalchemy import Connection, MetaData, Table, exc, select

from bura_cli.failure import Failure
from bura_cli.migration.survey import reporting_failures, snapshot
from bura_players.backups.dump_format import FrameReader, frame, row_frames
from bura_players.storage.dialects import begin, dialect_of, engine_for
from bura_players.storage.migrating import ARCHIVE_REVISIONS, upgrade
from bura_serving.refusals import Refused

_TABLES = (
    *("head", "matches", "match_details", "history", "early_rating_changes", "erased_accounts"),
    *("audit_entries", "webhook_deliveries", "reviews", "progress", "puzzle_entries"),
    *("puzzle_ratings", "tournaments", "tournament_entries", "tournament_lists"),
)
_ROWS_A_FRAME = 500
_PIECE_BYTES = 128 * 1024
"""The earlier release sends each as one message."""


def dump_archive(url: str) -> Iterator[bytes]:
    with snapshot(url) as connection:
        for whole in _frames(connection):
            for start in range(0, len(whole), _PIECE_BYTES):
                yield whole[start : start + _PIECE_BYTES]


def load_archive(url: str, pieces: Iterable[bytes]) -> None:
    """Into an empty database, in one transaction."""
    engine, reader = engine_for(url, connections=1), FrameReader()
    try:
        with reporting_failures(url):
            dialect_of(engine).prepare(engine.url)
            with engine.connect() as connection:
                begin(connection, dialect_of(connection).begin_migration)
                try:
                    _load(connection, (each for piece in pieces for each in reader.feed(piece)))
                except (Refused, LookupError, TypeError, ValueError, exc.IntegrityError):
                    raise Failure("The backup's dump of its archive is damaged.") from None
                connection.commit()
    finally:
        engine.dispose()


def _frames(connection: Connection) -> Iterator[bytes]:
    yield frame({"revision": MigrationContext.configure(connection).get_current_revision()})
    tables = _tables(connection)
    counts = dict.fromkeys(tables, 0)
    for name, table in tables.items():
        query = select(table).execution_options(yield_per=_ROWS_A_FRAME)
        for rows in connection.execute(query).partitions():
            counts[name] += len(rows)
            yield from row_frames(name, table.c.keys(), rows)
    yield frame({"counts": counts})


def _load(connection: Connection, frames: Iterator[dict[str, Any]]) -> None:
    if (revision := next(frames, {})["revision"]) not in ARCHIVE_REVISIONS:
        raise ValueError
    upgrade(connection, revision)
    tables, counts = _tables(connection), Counter[str]()
    connection.execute(tables["head"].delete())
    while "counts" not in (content := next(frames, {})):
        table, rows = tables[content["table"]], content["rows"]
        dialect_of(connection).bulk_insert(connection, table, content["columns"], rows)
        counts[table.name] += len(rows)
    if Counter(content["counts"]) != counts or next(frames, None):
        raise ValueError


def _tables(connection: Connection) -> dict[str, Table]:
    """Others' tables may share the database."""
    found = MetaData()
    found.reflect(connection, only=lambda name, _: name in _TABLES)
    return {str(name): table for name, table in found.tables.items()}
