"""Reviews of matches, and what they say of each account's play."""

import zlib
from collections.abc import Sequence
from typing import Any

from sqlalchemy import Connection, Row, select, tuple_

from bura.internal.v1.trainer_data_pb2 import SeatFindings, StoreFindingsRequest
from bura.v1.coach_pb2 import ReviewMatchResponse
from bura.v1.progress_pb2 import MatchProgress
from bura.v1.standings_pb2 import FinishedMatch
from bura_players.accounts.erased import erased_among
from bura_players.checks import malformed
from bura_players.matches import history
from bura_players.matches.match import accounts_in
from bura_players.storage.schema.matches import matches
from bura_players.storage.schema.trainer import progress, reviews
from bura_players.trainer import puzzles

_RECENT_MATCHES = 20


def get(connection: Connection, table_id: str) -> ReviewMatchResponse | None:
    position = select(matches.c.position).where(matches.c.table_id == table_id).scalar_subquery()
    packed = connection.scalar(select(reviews.c.review).where(reviews.c.position == position))
    return ReviewMatchResponse.FromString(zlib.decompress(packed)) if packed else None


def pack(review: ReviewMatchResponse) -> bytes:
    return zlib.compress(review.SerializeToString())


def store(
    connection: Connection,
    table_id: str,
    packed: bytes,
    seats: Sequence[SeatFindings],
    coach_version: str,
) -> bool:
    """Returns whether the match is here."""
    if not (row := _match_row(connection, table_id)):
        return False
    if len(seats) != len(FinishedMatch.FromString(row.summary).table.players):
        raise malformed("A review has findings for each seat.")
    connection.execute(reviews.delete().where(reviews.c.position == row.position))
    connection.execute(reviews.insert().values(position=row.position, review=packed))
    _count(connection, row, dict(enumerate(seats)), coach_version)
    return True


def store_findings(connection: Connection, request: StoreFindingsRequest) -> bool:
    """Returns whether the match is here."""
    if not (row := _match_row(connection, request.table_id)):
        return False
    if request.seat >= len(FinishedMatch.FromString(row.summary).table.players):
        raise malformed("That match has no such seat.")
    _count(connection, row, {request.seat: request.findings}, request.coach_version)
    return True


def progress_page(
    connection: Connection,
    account_id: str,
    size: int,
    variant: int = 0,
    before: tuple[int, int] | None = None,
) -> dict[tuple[int, int], MatchProgress]:
    """Newest first, each by the key that a later page starts `before`."""
    key = progress.c.finished_ms, progress.c.position
    query = select(progress).where(progress.c.account_id == account_id)
    if variant:
        query = query.where(progress.c.variant == variant)
    if before:
        query = query.where(tuple_(*key) < before)
    rows = connection.execute(query.order_by(*(each.desc() for each in key)).limit(size))
    return {(row.finished_ms, row.position): MatchProgress.FromString(row.tallies) for row in rows}


def unreviewed(
    connection: Connection, account_id: str, variant: int, coach_version: str
) -> list[str]:
    wanted = history.Filter(account_id, variant=variant or None, is_scored=True)
    rows = history.page(connection, wanted, b"", _RECENT_MATCHES)
    done = _counted_among(connection, account_id, [row.position for row in rows], coach_version)
    tables = (FinishedMatch.FromString(r.summary).table for r in rows if r.position not in done)
    return [table.id for table in tables if not table.HasField("practice")]


def _match_row(connection: Connection, table_id: str) -> Row[Any] | None:
    return connection.execute(select(matches).where(matches.c.table_id == table_id)).first()


def _count(
    connection: Connection, row: Row[Any], by_seat: dict[int, SeatFindings], coach_version: str
) -> None:
    """A seat that made no choice gets a row too, which says that the match has been judged."""
    match = FinishedMatch.FromString(row.summary)
    if not row.is_result or match.table.HasField("practice"):
        return
    counting = history.listing(connection, match) - erased_among(connection, accounts_in(match))
    key, variant = (
        {"finished_ms": row.finished_ms, "position": row.position},
        match.table.rules.variant,
    )
    for seat, findings in by_seat.items():
        account_id = match.table.players[seat].account_id
        if account_id not in counting or _counted_among(
            connection, account_id, [row.position], coach_version
        ):
            continue
        tallies = MatchProgress(
            table_id=row.table_id,
            finished_at=match.finished_at,
            variant=variant,
            kinds=findings.kinds,
            causes=findings.causes,
            coach_version=coach_version,
        ).SerializeToString()
        own = key | {"account_id": account_id}
        connection.execute(progress.delete().filter_by(**own))
        connection.execute(progress.insert(), own | {"variant": variant, "tallies": tallies})
        puzzles.replace_mistakes(connection, account_id, findings.mistakes, **key)


def _counted_among(
    connection: Connection, account_id: str, positions: list[int], coach_version: str
) -> set[int]:
    wanted = progress.c.account_id == account_id, progress.c.position.in_(positions)
    rows = connection.execute(select(progress.c.position, progress.c.tallies).where(*wanted))
    return {
        position
        for position, tallies in rows
        if MatchProgress.FromString(tallies).coach_version == coach_version
    }
