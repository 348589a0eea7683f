"""Ranks, which equal scores share, and pages of a leaderboard. Neither counts accounts' rows."""

from collections.abc import Iterable
from functools import cache
from typing import Any

from sqlalchemy import BigInteger, Connection, Select, bindparam, func, select, tuple_

from bura.v1 import game_pb2
from bura.v1 import standings_pb2 as api
from bura_players.accounts import rows as accounts
from bura_players.ratings import standings as stored
from bura_players.ratings.model import Standing
from bura_players.ratings.standings import Board, Entry
from bura_players.storage.schema.ratings import score_counts, standings
from bura_serving.calls.pages import Page, bad_page_token

VARIANTS = list(filter(None, game_pb2.Variant.values()))

_SCORE_BYTES = 4
_ABOVE_ALL, _BELOW_ALL = 2**31, -(2**31)
_ON_THE_BOARD = (
    score_counts.c.variant == bindparam("variant"),
    score_counts.c.board == bindparam("board"),
)
_ABOVE = select(func.coalesce(func.sum(score_counts.c.accounts), 0)).where(
    *_ON_THE_BOARD, score_counts.c.score > bindparam("score")
)
_BETWEEN = select(score_counts.c.score, score_counts.c.accounts).where(
    *_ON_THE_BOARD, score_counts.c.score.between(bindparam("low"), bindparam("high"))
)


def standings_of(
    connection: Connection, account_ids: Iterable[str], with_ranks: bool = True
) -> dict[str, list[api.Standing]]:
    """For each account, one for each variant."""
    found: dict[str, list[api.Standing]] = {account_id: [] for account_id in account_ids}
    entries = stored.read(connection, found)
    for account_id, own in found.items():
        for variant in VARIANTS:
            entry = entries.get((account_id, variant), Entry())
            rank = _rank(connection, variant, api.BOARD_UNSPECIFIED, entry) if with_ranks else 0
            own.append(_message(variant, entry.standing, rank))
    return found


def page_of(
    connection: Connection,
    variant: game_pb2.Variant.ValueType,
    board: Board,
    page: Page,
    caller_id: str,
) -> api.GetLeaderboardResponse:
    which = {"variant": variant, "board": board}
    found = connection.execute(_leaders(bool(board)), which | _bounds(page)).all()
    own = stored.read(connection, [caller_id]).get((caller_id, variant), Entry())
    response = api.GetLeaderboardResponse(
        next_page_token=page.next_token([_cursor(row.score, row.account_id) for row in found]),
        own=_message(variant, own.standing, _rank(connection, variant, board, own)),
        total=connection.execute(_ABOVE, which | {"score": _BELOW_ALL}).scalar_one(),
    )
    if not (shown := found[: page.size]):
        return response
    high, low = shown[0].score, shown[-1].score
    above = connection.execute(_ABOVE, which | {"score": high}).scalar_one()
    counts = connection.execute(_BETWEEN, which | {"low": low, "high": high}).all()
    profiles = accounts.profiles(connection, [row.account_id for row in shown])
    for row in shown:
        if profile := profiles.get(row.account_id):
            rank = 1 + above + sum(count for score, count in counts if score > row.score)
            standing = _message(variant, Entry.from_row(row).standing, rank)
            response.leaders.add(account=profile.as_message(), standing=standing)
    return response


def _rank(connection: Connection, variant: int, board: Board, entry: Entry) -> int:
    if board not in entry.boards:
        return 0
    above = connection.execute(_ABOVE, {"variant": variant, "board": board, "score": entry.score})
    return int(above.scalar_one()) + 1


def _message(variant: game_pb2.Variant.ValueType, standing: Standing, rank: int) -> api.Standing:
    return api.Standing(
        variant=variant,
        played=standing.played,
        won=standing.won,
        rated_played=standing.rated_played,
        rating=standing.rating,
        deviation=standing.deviation,
        rank_score=standing.rank_score,
        rank=rank,
        provisional=standing.is_provisional,
    )


def _cursor(score: int, account_id: str) -> bytes:
    return score.to_bytes(_SCORE_BYTES, signed=True) + account_id.encode()


def _bounds(page: Page) -> dict[str, Any]:
    score, account_id = page.after[:_SCORE_BYTES], page.after[_SCORE_BYTES:]
    if page.after and not account_id.isalnum():
        raise bad_page_token()
    return {
        "score": int.from_bytes(score, signed=True) if page.after else _ABOVE_ALL,
        "account_id": account_id.decode(),
        "size": page.size + 1,
    }


@cache
def _leaders(of_one_board: bool) -> Select[Any]:
    key = standings.c.score, standings.c.account_id
    before = tuple_(bindparam("score", type_=BigInteger), bindparam("account_id"))
    query = select(standings).where(
        standings.c.variant == bindparam("variant"),
        standings.c.score.is_not(None),
        tuple_(*key) < before,
    )
    if of_one_board:
        query = query.where(standings.c.board == bindparam("board"))
    return query.order_by(*(each.desc() for each in key)).limit(bindparam("size"))
