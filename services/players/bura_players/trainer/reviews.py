"""Reviews of matches, and what they say of each account's play."""

import zlib
from collections.abc import Sequence

from sqlalchemy import Connection, select, tuple_

from bura.internal.v1.trainer_data_pb2 import SeatFindings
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
    connection: Connection, table_id: str, packed: bytes, seats: Sequence[SeatFindings]
) -> bool:
    """Returns whether the match is here. Its first review stands."""
    row = connection.execute(select(matches).where(matches.c.table_id == table_id)).first()
    if not row:
        return False
    match = FinishedMatch.FromString(row.summary)
    if len(seats) != len(match.table.players):
        raise malformed("A review has findings for each seat.")
    if _reviewed_among(connection, [row.position]):
        return True
    connection.execute(reviews.insert().values(position=row.position, review=packed))
    if not row.is_result or match.table.HasField("practice"):
        return True
    erased = erased_among(connection, accounts_in(match))
    by_account = {each.account_id: seats[seat] for seat, each in enumerate(match.table.players)}
    key = {"finished_ms": row.finished_ms, "position": row.position}
    for account_id in history.listing(connection, match) - erased:
        findings, variant = by_account[account_id], match.table.rules.variant
        if any(each.decisions for each in findings.kinds):
            tallies = MatchProgress(
                table_id=table_id,
                finished_at=match.finished_at,
                variant=variant,
                kinds=findings.kinds,
            ).SerializeToString()
            values = key | {"account_id": account_id, "variant": variant, "tallies": tallies}
            connection.execute(progress.insert(), values)
        puzzles.add_mistakes(connection, account_id, findings.mistakes, **key)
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


def unreviewed(connection: Connection, account_id: str, variant: int) -> list[str]:
    wanted = history.Filter(account_id, variant=variant or None, is_scored=True)
    rows = history.page(connection, wanted, b"", _RECENT_MATCHES)
    done = _reviewed_among(connection, [row.position for row in rows])
    tables = (FinishedMatch.FromString(r.summary).table for r in rows if r.position not in done)
    return [table.id for table in tables if not table.HasField("practice")]


def _reviewed_among(connection: Connection, positions: list[int]) -> set[int]:
    query = select(reviews.c.position).where(reviews.c.position.in_(positions))
    return set(connection.scalars(query))
