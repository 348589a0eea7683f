"""Guests that a restore dropped lapse as others do. No backup can bring one back after that."""

import asyncio
from collections.abc import Sequence
from contextlib import suppress

from sqlalchemy import Connection, select

from bura_players.privacy import erasing
from bura_players.storage.database import Database
from bura_players.storage.schema.restores import dropped_accounts
from bura_players.times import now_ms
from bura_serving.refusals import Refused

_AT_ONCE = 10
_SWEEP_SECONDS = 3600


async def lapse(database: Database, now: int) -> None:
    after = ""
    while expired := await database.read(_expired, now, after):
        await database.write(_lapse, now, expired)
        after = expired[-1]


async def keep_lapsing(database: Database) -> None:
    while True:
        with suppress(Refused):
            await lapse(database, now_ms())
        await asyncio.sleep(_SWEEP_SECONDS)


def _expired(connection: Connection, now: int, after: str) -> Sequence[str]:
    key = dropped_accounts.c.id
    query = select(key).where(key > after, dropped_accounts.c.expires_ms <= now)
    return connection.scalars(query.order_by(key).limit(_AT_ONCE)).all()


def _lapse(connection: Connection, now: int, ids: Sequence[str]) -> None:
    still = select(dropped_accounts.c.id).where(dropped_accounts.c.id.in_(ids))
    for account_id in connection.scalars(still).all():  # A restore may have come between.
        erasing.begin(connection, account_id, now, has_lapsed=True)
