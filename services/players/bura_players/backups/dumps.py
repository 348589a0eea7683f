"""Making a dump, and reading one. A dump from either kind of database loads into either."""

import sqlite3
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any, NamedTuple

from sqlalchemy import Connection, MetaData, StaticPool, Table, create_engine, select

from bura.internal.v1.backup_pb2 import RowCount
from bura_players.backups.dump_format import FrameReader, bad_dump, frame, row_frames
from bura_players.backups.table_swap import swap_of
from bura_players.storage import identity
from bura_players.storage.dialects import begin, dialect_of
from bura_players.storage.migrating import known_revisions, upgrade
from bura_players.storage.schema import metadata
from bura_players.storage.schema.accounts import sign_in_links, throttles
from bura_players.storage.schema.restores import last_backup, restore_lease
from bura_players.times import now_ms

LEFT_OUT = (throttles, last_backup, restore_lease)
"""They describe the running service, so a restore leaves them as they are."""
RESTORED = {name: table for name, table in metadata.tables.items() if table not in LEFT_OUT}
DUMPED = {name: table for name, table in RESTORED.items() if table is not sign_in_links}
"""A restore leaves no sign-in links, since those of a backup may have been used."""

_ROWS_A_FRAME = 1000


class Rows(NamedTuple):
    table: str
    columns: Sequence[str]
    rows: Sequence[Any]


class Dump:
    def __init__(self, connection: Connection) -> None:
        self.counts = Counter(dict.fromkeys(DUMPED, 0))
        begin(connection, dialect_of(connection).begin_snapshot)
        swap_of(connection).keep_in_place(connection, DUMPED)
        self.made_ms = now_ms()
        self.store = identity.read(connection)
        self._frames = self._every_frame(connection)

    def read(self, connection: Connection) -> bytes:
        """Empty at the end."""
        return next(self._frames, b"")

    def _every_frame(self, connection: Connection) -> Iterator[bytes]:
        yield frame({"revision": known_revisions()[0], "made_ms": self.made_ms})
        for each in _all_rows(connection):
            self.counts[each.table] += len(each.rows)
            yield from row_frames(*each)
        yield frame({"counts": self.counts})


class DumpReader:
    """Gives a dump's rows in today's schema, whichever it was made in. Use it on one thread."""

    def __init__(self) -> None:
        self.counts = Counter[str]()
        self.made_ms = 0
        self._frames = FrameReader()
        self._has_begun = self._has_ended = False
        self._earlier: _EarlierSchema | None = None

    def feed(self, piece: bytes) -> list[Rows]:
        found = list(filter(None, map(self._read, self._frames.feed(piece))))
        if not self._earlier:
            return found
        self._earlier.add(found)
        return []

    def finish(self) -> Iterator[Rows]:
        """The rows that had to wait for the dump's end."""
        if not self._has_ended or self._frames.is_mid_frame:
            raise bad_dump("is cut short")
        return self._earlier.upgraded() if self._earlier else iter(())

    def close(self) -> None:
        if self._earlier:
            self._earlier.close()

    def _read(self, content: dict[str, Any]) -> Rows | None:
        if self._has_ended:
            raise bad_dump("goes on after its end")
        if not self._has_begun:
            if (revision := content["revision"]) not in known_revisions():
                raise bad_dump("is from a later release")
            self.made_ms, self._has_begun = int(content["made_ms"]), True
            if revision != known_revisions()[0]:
                self._earlier = _EarlierSchema(revision)
        elif "counts" in content:
            if Counter(content["counts"]) != self.counts:
                raise bad_dump("lacks some rows")
            self._has_ended = True
        else:
            self.counts[content["table"]] += len(content["rows"])
            return Rows(**content)
        return None


class _EarlierSchema:
    """A scratch database, in which a dump goes through the very migrations that a live one does.

    SQLite unlinks the file of a database that has no name, so not even a kill leaves it behind.
    """

    def __init__(self, revision: str) -> None:
        self._engine = create_engine(
            "sqlite://",
            creator=lambda: sqlite3.connect("", check_same_thread=False),
            poolclass=StaticPool,
            hide_parameters=True,
        )
        self._connection = self._engine.connect()
        upgrade(self._connection, revision)
        self._schema = MetaData()
        self._schema.reflect(self._connection, only=lambda name, _: name != "alembic_version")
        for table in self._schema.tables.values():
            self._connection.execute(table.delete())

    def add(self, found: Iterable[Rows]) -> None:
        insert(self._connection, self._schema.tables, found)

    def upgraded(self) -> Iterator[Rows]:
        upgrade(self._connection, "head")
        return _all_rows(self._connection)

    def close(self) -> None:
        self._connection.close()
        self._engine.dispose()


def insert(connection: Connection, tables: Mapping[str, Table], found: Iterable[Rows]) -> None:
    for name, columns, rows in found:
        dialect_of(connection).bulk_insert(connection, tables[name], columns, rows)


def row_counts(counts: Mapping[str, int]) -> list[RowCount]:
    return [RowCount(table=table, rows=rows) for table, rows in counts.items()]


def _all_rows(connection: Connection) -> Iterator[Rows]:
    for name, table in DUMPED.items():
        query = select(table).execution_options(yield_per=_ROWS_A_FRAME)
        for rows in connection.execute(query).partitions():
            yield Rows(name, table.c.keys(), rows)
