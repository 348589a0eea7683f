"""Who is disqualified from a tournament: whoever is banned now, and whomever an operator names."""

from collections.abc import Collection

from sqlalchemy import Connection, and_, or_, select

from bura.v1.tournament_pb2 import Tournament
from bura_players.storage.dialects import upsert
from bura_players.storage.schema.accounts import accounts
from bura_players.storage.schema.tournaments import (
    disqualifications,
    scheduled_entries,
    tournament_lists,
)

_IS_BANNED = accounts.c.ban.is_not(None)


def store(connection: Connection, tournament_id: str, account_id: str, is_on: bool) -> None:
    row = {"tournament_id": tournament_id, "account_id": account_id}
    connection.execute(disqualifications.delete().filter_by(**row))
    if is_on:
        connection.execute(disqualifications.insert(), row)


def keep_if_banned(connection: Connection, account_id: str) -> None:
    """Before an account is erased, which would otherwise give it its places back."""
    if not connection.scalar(select(accounts.c.id).where(accounts.c.id == account_id, _IS_BANNED)):
        return
    lists, entries = tournament_lists.c, scheduled_entries.c
    finished = select(lists.tournament_id).where(lists.list == account_id, lists.place > 0)
    unfinished = select(entries.tournament_id).where(entries.account_id == account_id)
    ids = connection.scalars(finished.union(unfinished))
    rows = [{"tournament_id": each, "account_id": account_id} for each in ids]
    upsert(connection, disqualifications, rows)


def named_in(connection: Connection, tournament_id: str) -> set[str]:
    """The accounts that have a row."""
    column = disqualifications.c
    query = select(column.account_id).where(column.tournament_id == tournament_id)
    return set(connection.scalars(query))


def places_in(connection: Connection, tournament_id: str) -> set[int]:
    """The places that they earned, in one that is over. A partner shares it."""
    lists, column = tournament_lists.c, disqualifications.c
    is_named = and_(column.account_id == lists.list, column.tournament_id == lists.tournament_id)
    query = (
        select(lists.place)
        .outerjoin(accounts, accounts.c.id == lists.list)
        .outerjoin(disqualifications, is_named)
        .where(lists.tournament_id == tournament_id, lists.place > 0)
        .where(or_(_IS_BANNED, column.account_id.is_not(None)))
    )
    return set(connection.scalars(query))


def won_by_any(connection: Connection, tournaments: Collection[Tournament]) -> list[Tournament]:
    """Those whose stored winners may be among them, found without reading the other entrants."""
    winners = {each.account_id for tournament in tournaments for each in tournament.winners}
    banned = select(accounts.c.id).where(accounts.c.id.in_(winners), _IS_BANNED)
    column = disqualifications.c
    named = select(column.account_id).where(
        column.account_id.in_(winners), column.tournament_id.in_([e.id for e in tournaments])
    )
    found = set(connection.scalars(banned.union(named)))
    return [each for each in tournaments if any(one.account_id in found for one in each.winners)]
