"""Finding the accounts that have changed since a backup, and putting them through the rules."""

import time
from typing import Any

from sqlalchemy import Column, ColumnElement, Connection, Table, exists, or_, select

from bura_players.backups.lineage import Lineage
from bura_players.backups.staging import staged, to_merge
from bura_players.backups.taken_away import RULES
from bura_players.storage.schema.accounts import accounts
from bura_players.storage.schema.matches import matches, pruned_matches, webhook_deliveries
from bura_players.storage.schema.restores import dropped_accounts

WATCHED = [column for rule in RULES for column in rule.account_columns]

_ROWS_COMPARED, _ACCOUNTS_MERGED = 5000, 100
_MERGE_SECONDS = 0.05


def comparisons() -> list[tuple[Column[Any], Table]]:
    """Each is a table's account column, and the table in which to look for its rows. Where an
    account has one row, a look from the live side finds all that matters."""
    pairs = [(column, staged(column.table)) for column in WATCHED]
    return pairs + [
        (other.c[column.name], column.table)
        for column, other in pairs
        if len(other.primary_key) > 1
    ]


def find_some(connection: Connection, key: Column[Any], other: Table, after: str) -> str | None:
    """Compares one range of ids. Returns where the next starts, or None after the last."""
    last: str | None = connection.scalar(
        select(key).where(key > after).order_by(key).offset(_ROWS_COMPARED).limit(1)
    )

    def in_range(column: Column[Any]) -> list[ColumnElement[bool]]:
        return [column > after, column <= last] if last else [column > after]

    def has(column: Column[Any], *conditions: ColumnElement[bool]) -> ColumnElement[bool]:
        """The range is repeated, so that no plan reads the whole of that table."""
        return exists().where(column == key, *in_range(column), *conditions)

    is_same = [
        each == other.c[each.name]
        if each.primary_key
        else each.is_not_distinct_from(other.c[each.name])
        for each in key.table.c
    ]
    differing = select(key).where(
        *in_range(key),
        ~has(other.c[key.name], *is_same),
        ~has(to_merge.c.account_id),
    )
    if key not in set(WATCHED):  # Of most accounts, an empty database has nothing to say.
        differing = differing.where(or_(has(accounts.c.id), has(dropped_accounts.c.id)))
    connection.execute(to_merge.insert().from_select(["account_id"], differing.distinct()))
    return last


def merge_some(connection: Connection, lineage: Lineage) -> bool:
    """Returns whether none is left."""
    key, deadline = to_merge.c.account_id, time.monotonic() + _MERGE_SECONDS
    while ids := connection.scalars(select(key).order_by(key).limit(_ACCOUNTS_MERGED)).all():
        if time.monotonic() > deadline:
            return False
        connection.execute(to_merge.delete().where(key.in_(ids)))
        for rule in RULES:
            rule.carry(connection, ids, lineage)
        if len(ids) < _ACCOUNTS_MERGED:
            break
    return True


def forget_delivered(connection: Connection) -> None:
    """The webhooks that were waiting at the backup, and have since been sent."""
    waiting, saved = staged(webhook_deliveries), staged(matches)
    table_id = (
        select(saved.c.table_id).where(saved.c.position == waiting.c.position).correlate(waiting)
    ).scalar_subquery()
    still_waits = exists().where(
        webhook_deliveries.c.position == matches.c.position,
        webhook_deliveries.c.webhook_id == waiting.c.webhook_id,
    )
    is_sent = exists().where(
        matches.c.table_id == table_id, ~still_waits.correlate_except(webhook_deliveries)
    )
    is_pruned = exists().where(pruned_matches.c.table_id == table_id)
    connection.execute(waiting.delete().where(or_(is_sent, is_pruned)))
