"""What each player has yet to be told."""

import secrets
import time

from sqlalchemy import Connection, select

from bura.internal.v1.feed_pb2 import Change
from bura.v1.notice_pb2 import Notice
from bura_players.accounts import rows as accounts
from bura_players.feed import changes
from bura_players.storage.schema.moderation import notices
from bura_players.times import now_ms, timestamp

KEPT_DAYS = 365


def tell(connection: Connection, account_id: str, notice: Notice) -> None:
    """Unless the account is gone."""
    if not accounts.find_profile(connection, account_id):
        return
    notice.id = f"{time.time_ns():016x}{secrets.token_hex(2)}"
    notice.made_at.CopyFrom(timestamp(now := now_ms()))
    row = {"account_id": account_id, "id": notice.id, "made_ms": now}
    connection.execute(notices.insert(), row | {"notice": notice.SerializeToString()})
    changes.append(connection, [Change(notified_account_id=account_id)])


def waiting(connection: Connection, account_id: str, most: int | None = None) -> list[Notice]:
    """Oldest first."""
    query = select(notices.c.notice).where(notices.c.account_id == account_id)
    return list(
        map(Notice.FromString, connection.scalars(query.order_by(notices.c.id).limit(most)))
    )


def dismiss(connection: Connection, account_id: str, notice_id: str) -> None:
    connection.execute(notices.delete().filter_by(account_id=account_id, id=notice_id))
