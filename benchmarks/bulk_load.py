"""Filling PostgreSQL quickly: rows go in by COPY, and indexes are built afterwards."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from typing import Any

from sqlalchemy import Connection, Engine, Table

from bura_players.storage.database_url import with_driver
from bura_players.storage.dialects import dialect_of, engine_for

BATCH_SIZE = 10_000
_INDEXES = """
    SELECT
        CASE WHEN conname IS NULL THEN 'DROP INDEX ' || indexrelid::regclass
        ELSE 'ALTER TABLE ' || indrelid::regclass || ' DROP CONSTRAINT ' || conname END,
        CASE WHEN conname IS NULL THEN pg_get_indexdef(indexrelid)
        ELSE 'ALTER TABLE ' || indrelid::regclass || ' ADD CONSTRAINT ' || conname || ' '
            || pg_get_constraintdef(pg_constraint.oid) END
    FROM pg_index LEFT JOIN pg_constraint ON conindid = indexrelid
    WHERE indrelid::regclass::text = ANY(%s)
"""


def engine_at(url: str) -> Engine:
    return engine_for(with_driver(url), connections=1)


@contextmanager
def loading(url: str, *tables: Table) -> Iterator[Connection]:
    """One transaction, which first empties the tables: `wal_level=minimal` then logs no row."""
    names = [table.name for table in tables]
    with engine_at(url).connect() as connection:
        run = connection.exec_driver_sql
        indexes = run(_INDEXES, (names,)).all()
        run("SET maintenance_work_mem = '512MB'")
        run("BEGIN")
        run(f"TRUNCATE {', '.join(names)}")
        for drop, _ in indexes:
            run(drop)
        yield connection
        for _, create in indexes:
            run(create)
        run("COMMIT")
        run(f"VACUUM ANALYZE {', '.join(names)}")
        connection.invalidate()


def copy(connection: Connection, table: Table, rows: Sequence[Mapping[str, Any]]) -> None:
    """Each row has the same keys, in the same order."""
    if rows:
        values = [tuple(row.values()) for row in rows]
        dialect_of(connection).bulk_insert(connection, table, list(rows[0]), values)


def batches(numbers: range) -> Iterator[range]:
    return (numbers[start : start + BATCH_SIZE] for start in range(0, len(numbers), BATCH_SIZE))
