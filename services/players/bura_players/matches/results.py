"""Finished matches in the order in which they were committed.

A writer takes its positions under a lock that it holds until it commits. So whoever sees a row sees
every earlier one, and a cursor cannot pass a row that is yet to appear.
"""

import base64
import struct
from typing import NamedTuple

from sqlalchemy import Connection, select

from bura.v1.standings_pb2 import FinishedMatch
from bura_players.checks import malformed
from bura_players.matches.match import unpack_details
from bura_players.matches.reading import with_present_names
from bura_players.storage.schema.matches import match_details, matches
from bura_players.storage.schema.store import head
from bura_serving.refusals import Reason, Refused

PAGE_SIZE = 100
_CURSOR = struct.Struct(">cqq")
_CURSOR_PREFIX = b"r"


class Cursor(NamedTuple):
    position: int = 0
    archived_ms: int = 0
    """Tells this row from one that takes its position after a restore."""

    @classmethod
    def parse(cls, text: str) -> "Cursor":
        if not text:
            return cls()
        try:
            prefix, *fields = _CURSOR.unpack(base64.b64decode(f"{text}=", b"-_", validate=True))
            if prefix != _CURSOR_PREFIX or min(fields) < 0:
                raise ValueError
        except (ValueError, struct.error):
            raise malformed("That cursor is not one that we gave out.") from None
        return cls(*fields)

    def __str__(self) -> str:
        return base64.urlsafe_b64encode(_CURSOR.pack(_CURSOR_PREFIX, *self)).decode().rstrip("=")


class Result(NamedTuple):
    cursor: Cursor
    match: FinishedMatch
    record_json: str


class ResultPage(NamedTuple):
    results: list[Result]
    cursor: Cursor
    """Where the next page starts, past any matches that were left out."""


def newest(connection: Connection) -> Cursor:
    query = select(matches.c.position, matches.c.archived_ms).order_by(matches.c.position.desc())
    return Cursor(*(connection.execute(query.limit(1)).first() or ()))


def page(
    connection: Connection,
    after: Cursor,
    until: Cursor | None,
    since_ms: int,
    with_records: bool,
) -> ResultPage:
    until = until or newest(connection)
    query = (
        select(matches.c.position, matches.c.archived_ms, matches.c.summary)
        .where(matches.c.position > after.position, matches.c.position <= until.position)
        .where(matches.c.is_result, matches.c.finished_ms >= since_ms)
        .order_by(matches.c.position)
        .limit(PAGE_SIZE)
    )
    if with_records:
        packed = select(match_details.c.details)
        query = query.add_columns(
            packed.where(match_details.c.position == matches.c.position).label("details")
        )
    rows = connection.execute(query).all()
    _check(connection, after)  # Afterwards, in case a restore commits meanwhile.
    results: list[Result] = []
    for row, (match, details) in zip(rows, with_present_names(connection, rows), strict=True):
        after = Cursor(row.position, row.archived_ms)
        record = unpack_details(details).record_json if with_records else ""
        results.append(Result(after, match, record))
    return ResultPage(results, after if len(rows) == PAGE_SIZE else max(after, until))


def _check(connection: Connection, cursor: Cursor) -> None:
    stamp = select(matches.c.archived_ms).where(matches.c.position == cursor.position)
    last, archived_ms = connection.execute(select(head.c.position, stamp.scalar_subquery())).one()
    if cursor.position > last or archived_ms not in (None, cursor.archived_ms):
        raise Refused(
            Reason.CURSOR_UNDONE,
            "A restore or a failover has undone that cursor. Start again from an earlier time.",
        )
