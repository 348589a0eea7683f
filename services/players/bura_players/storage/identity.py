"""The store's id, which Redis and each backup hold too, and whether Redis has it yet."""

from enum import StrEnum
from typing import NamedTuple

from sqlalchemy import Connection, select

from bura_players.storage.schema.store import store

_THE_ROW = select(store)


class State(StrEnum):
    NEW = "new"
    """It serves nobody until it has claimed a Redis that has known no other database."""
    MIGRATING = "migrating"
    REPLACING = "replacing"
    """After a restore or a fresh start. It serves, and takes Redis from whichever store had it."""
    PAIRED = "paired"


class Store(NamedTuple):
    id: str
    state: State
    epoch: str
    """It changes when the data is replaced, which makes the feed's followers start again."""
    record_days: float | None
    """What players were promised before a migration. It holds while no setting says otherwise."""


def read(connection: Connection) -> Store:
    row = connection.execute(_THE_ROW).one()
    return Store(row.id, State(row.state), row.epoch, row.record_days)


def change(connection: Connection, **values: object) -> None:
    connection.execute(store.update().values(values))


def mark_paired(connection: Connection, claimed: Store) -> None:
    if read(connection) == claimed:  # A restore may have come between.
        change(connection, state=State.PAIRED)
