"""Follows and blocks in SQL. Pairing keeps a copy of the blocks, from the feed."""

from collections.abc import Sequence

from sqlalchemy import Connection, func, select, tuple_

from bura.internal.v1.feed_pb2 import Block, Change
from bura.v1.lobby_pb2 import RELATION_BLOCK, Relation
from bura_players.accounts import rows as accounts
from bura_players.accounts.account import account_not_found
from bura_players.accounts.throttle import Throttle, take
from bura_players.feed import changes
from bura_players.storage.dialects import upsert
from bura_players.storage.schema.accounts import contacts
from bura_serving.refusals import Reason, Refused

MAX_CONTACTS = 1000

_PAGE_SIZE = 1000
_NEW_BLOCKS = Throttle("new blocks", 120, Reason.TOO_MANY_ATTEMPTS)
"""Each account that was ever blocked takes a place in the feed, even once the block is lifted."""
_BLOCKS = select(contacts.c.account_id, contacts.c.other_id).where(
    contacts.c.relation == RELATION_BLOCK
)


def of(
    connection: Connection, account_id: str, other_id: str = ""
) -> dict[str, Relation.ValueType]:
    query = select(contacts.c.other_id, contacts.c.relation).where(
        contacts.c.account_id == account_id
    )
    if other_id:
        query = query.where(contacts.c.other_id == other_id)
    return {row.other_id: row.relation for row in connection.execute(query)}


def store(
    connection: Connection, account_id: str, other_id: str, relation: Relation.ValueType
) -> None:
    if len(accounts.profiles(connection, (account_id, other_id))) < 2:
        raise account_not_found()
    own = contacts.c.account_id == account_id
    before = of(connection, account_id, other_id).get(other_id)
    if not relation:
        connection.execute(contacts.delete().where(own, contacts.c.other_id == other_id))
    elif before or connection.execute(select(func.count()).where(own)).scalar_one() < MAX_CONTACTS:
        row = {"account_id": account_id, "other_id": other_id, "relation": relation}
        upsert(connection, contacts, [row])
    else:
        sentence = f"You follow or block {MAX_CONTACTS:,} players, the most allowed. Remove one."
        raise Refused(Reason.TOO_MANY_CONTACTS, sentence, 60)
    block = Block(account_id=account_id, other_id=other_id)
    if (before == RELATION_BLOCK) != (is_block := relation == RELATION_BLOCK):
        if is_block:
            take(connection, [_NEW_BLOCKS.of(account_id)])
        changes.append(connection, [Change(blocked=block) if is_block else Change(unblocked=block)])


def delete(connection: Connection, account_id: str) -> None:
    """Its own, and those of others about it."""
    for end in (contacts.c.account_id, contacts.c.other_id):
        deleted = connection.execute(contacts.delete().where(end == account_id).returning(contacts))
        lifted = [
            Change(unblocked=Block(account_id=row.account_id, other_id=row.other_id))
            for row in deleted.all()
            if row.relation == RELATION_BLOCK
        ]
        changes.append(connection, lifted)


def blocks_among(connection: Connection, ids: Sequence[str]) -> list[Block]:
    query = _BLOCKS.where(contacts.c.account_id.in_(ids), contacts.c.other_id.in_(ids))
    return [Block(**row._asdict()) for row in connection.execute(query)]


def blocks_after(connection: Connection, after: Block) -> list[Block]:
    key = contacts.c.account_id, contacts.c.other_id
    query = _BLOCKS.where(tuple_(*key) > (after.account_id, after.other_id))
    found = connection.execute(query.order_by(*key).limit(_PAGE_SIZE))
    return [Block(**row._asdict()) for row in found]
