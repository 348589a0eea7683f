"""Copying every table out and in again. A dump from either kind of database loads into either."""

from collections import Counter
from collections.abc import Iterator
from typing import Any

from sqlalchemy import Connection, exc, exists, select

from bura_players.backups.dump_format import FrameReader, bad_dump, frame, row_frames
from bura_players.storage.dialects import begin, dialect_of
from bura_players.storage.migrating import known_revisions
from bura_players.storage.schema import metadata
from bura_players.storage.schema.accounts import erased_accounts
from bura_players.storage.schema.store import head
from bura_serving.refusals import Reason, Refused

_ROWS_A_FRAME = 500
_MAX_UNERASED = 1000


class Dump:
    def __init__(self, connection: Connection) -> None:
        self.counts = Counter(dict.fromkeys(metadata.tables, 0))
        begin(connection, dialect_of(connection).begin_snapshot)
        self._frames = self._every_frame(connection)

    def read(self, connection: Connection) -> bytes:
        """Empty at the end."""
        return next(self._frames, b"")

    def _every_frame(self, connection: Connection) -> Iterator[bytes]:
        yield frame({"revision": known_revisions()[0]})
        for name, table in metadata.tables.items():
            query = select(table).execution_options(yield_per=_ROWS_A_FRAME)
            for rows in connection.execute(query).partitions():
                self.counts[name] += len(rows)
                yield from row_frames(name, table.c.keys(), rows)
        yield frame({"counts": self.counts})


class Load:
    """One transaction, which holds the write lock. Readers see the old rows until it commits."""

    def __init__(self, connection: Connection, replace: bool) -> None:
        self.counts = Counter(dict.fromkeys(metadata.tables, 0))
        self._reader = FrameReader()
        self._has_begun = self._has_ended = False
        begin(connection, dialect_of(connection).begin_load)
        self._erased = set(connection.scalars(select(erased_accounts.c.account_id)))
        for table in metadata.tables.values():
            if table is not head and connection.scalar(select(exists().select_from(table))):
                if not replace:
                    raise Refused(Reason.ARCHIVE_NOT_EMPTY, "The archive already holds data.")
                connection.execute(table.delete())

    def write(self, connection: Connection, piece: bytes) -> None:
        for content in self._reader.feed(piece):
            try:
                self._apply(connection, content)
            except (KeyError, TypeError, ValueError, exc.IntegrityError, exc.DataError):
                raise bad_dump("is damaged") from None

    def finish(self, connection: Connection) -> list[str]:
        """Returns the accounts whose erasure the load undoes."""
        if not self._has_ended or self._reader.is_mid_frame:
            raise bad_dump("is cut short")
        done = select(erased_accounts.c.account_id).where(erased_accounts.c.resume_from.is_(None))
        return sorted(self._erased.difference(connection.scalars(done)))[:_MAX_UNERASED]

    def _apply(self, connection: Connection, content: dict[str, Any]) -> None:
        if self._has_ended:
            raise bad_dump("goes on after its end")
        if not self._has_begun:
            if content["revision"] not in known_revisions():
                raise bad_dump("is from a later release")
            self._has_begun = True
        elif "counts" in content:
            if Counter(content["counts"]) != self.counts:
                raise bad_dump("lacks some rows")
            self._has_ended = True
        else:
            table, columns, rows = (
                metadata.tables[content["table"]],
                content["columns"],
                content["rows"],
            )
            if table is head:  # Waiting writers queue on this row, so it must stay the same row.
                connection.execute(head.update(), dict(zip(columns, rows[0], strict=True)))
            else:
                dialect_of(connection).bulk_insert(connection, table, columns, rows)
            self.counts[table.name] += len(rows)
