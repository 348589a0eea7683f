"""An account's matches, newest first, in pages that go by key."""

from collections.abc import Sequence
from functools import cache
from typing import Any, NamedTuple

from sqlalchemy import BigInteger, Connection, Row, Select, bindparam, func, select, tuple_

from bura.v1.standings_pb2 import FinishedMatch
from bura_players.matches.match import ANY_OPPONENT, HistoryKey, accounts_in
from bura_players.matches.reading import with_present_names
from bura_players.storage.schema.matches import history, match_details, matches
from bura_serving.calls.pages import Page, bad_page_token

_NEWEST = HistoryKey(2**48, 0)


class Filter(NamedTuple):
    """Each field is a column, and None matches anything."""

    account_id: str
    opponent_id: str = ANY_OPPONENT
    variant: int | None = None
    is_rated: bool | None = None
    is_public: bool | None = None
    is_scored: bool | None = None


def summaries(
    connection: Connection, wanted: Filter, asked: Page
) -> tuple[list[FinishedMatch], str]:
    """A page for a caller, and the next one's token."""
    if len(asked.after) not in (0, len(HistoryKey(0, 0).cursor)):
        raise bad_page_token()
    rows = page(connection, wanted, asked.after, asked.size + 1)
    found = [each.match for each in with_present_names(connection, rows)]
    return found[: asked.size], asked.next_token([HistoryKey.of(each).cursor for each in found])


def page(
    connection: Connection, wanted: Filter, cursor: bytes, size: int, with_details: bool = False
) -> Sequence[Row[Any]]:
    """Rows of `position`, `summary` and perhaps `details`, from just after the cursor."""
    equal = {name: value for name, value in wanted._asdict().items() if value is not None}
    before = HistoryKey.from_cursor(cursor) if cursor else _NEWEST
    parameters = equal | before._asdict() | {"size": size}
    return connection.execute(_query(tuple(equal), with_details), parameters).all()


def opponents(connection: Connection, account_id: str, only_public: bool, most: int) -> list[str]:
    """Their ids, the most often met first."""
    met = history.c.opponent_id
    query = (
        select(met)
        .where(history.c.account_id == account_id, met != ANY_OPPONENT, history.c.is_scored)
        .where(*[history.c.is_public] * only_public)
        .group_by(met)
        .order_by(func.count().desc(), met)
    )
    return list(connection.scalars(query.limit(most)))


def listing(connection: Connection, match: FinishedMatch) -> set[str]:
    """Those of its accounts whose histories have it, which a lapsed guest's does not."""
    query = select(history.c.account_id).filter_by(
        opponent_id=ANY_OPPONENT, **HistoryKey.of(match)._asdict()
    )
    return set(connection.scalars(query.where(history.c.account_id.in_(accounts_in(match)))))


@cache
def _query(filters: tuple[str, ...], with_details: bool) -> Select[Any]:
    """Subqueries and not joins, so that no planner can do other than look up each row."""
    key = [history.c[name] for name in HistoryKey._fields]
    stored = [matches.c.summary, *[match_details.c.details] * with_details]
    return (
        select(
            history.c.position,
            *(
                select(column)
                .where(column.table.c.position == history.c.position)
                .label(column.key)
                for column in stored
            ),
        )
        .where(*(history.c[name] == bindparam(name) for name in filters))
        .where(tuple_(*key) < tuple_(*(bindparam(each.name, type_=BigInteger) for each in key)))
        .order_by(*(column.desc() for column in key))
        .limit(bindparam("size"))
    )
