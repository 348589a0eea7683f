"""Which accounts are gone, so that whatever arrives about them is kept without their names."""

from collections.abc import Iterable

from sqlalchemy import Connection, bindparam, select

from bura_players.storage.schema.accounts import erased_accounts

_AMONG = select(erased_accounts.c.account_id).where(
    erased_accounts.c.account_id.in_(bindparam("ids", expanding=True))
)


def erased_among(connection: Connection, account_ids: Iterable[str]) -> set[str]:
    ids = list(account_ids)
    return set(connection.scalars(_AMONG, {"ids": ids})) if ids else set()
