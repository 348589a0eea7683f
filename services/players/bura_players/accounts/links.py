"""Which accounts have shared a network or a device. Only keyed digests of those are kept."""

from collections.abc import Mapping
from typing import Any

from sqlalchemy import Connection, select

from bura.v1 import moderation_pb2 as api
from bura_players.accounts import rows as accounts
from bura_players.storage.dialects import upsert
from bura_players.storage.schema.moderation import account_links
from bura_players.times import now_ms, timestamp

KEPT_DAYS = 30

_MOST_DIGESTS, _MOST_COUNTED, _MOST_SHOWN = 50, 100, 50


def note(connection: Connection, used: Mapping[str, Mapping[str, int]]) -> None:
    """By account, the kind of each digest."""
    rows = [
        {"account_id": account_id, "digest": digest, "kind": kind, "seen_ms": now_ms()}
        for account_id, kinds in used.items()
        for digest, kind in kinds.items()
    ]
    upsert(connection, account_links, rows)


def own(connection: Connection, account_id: str) -> list[Any]:
    """Its rows, the latest first."""
    query = select(account_links).where(account_links.c.account_id == account_id)
    return sorted(connection.execute(query), key=lambda row: -row.seen_ms)


def to_others(connection: Connection, account_id: str) -> list[api.AccountLink]:
    """A device tells more than a network, and what few share more than what many do."""
    column, found = account_links.c, []
    for used in own(connection, account_id)[:_MOST_DIGESTS]:
        users = select(account_links).where(column.digest == used.digest)
        rows = connection.execute(users.order_by(column.seen_ms.desc()).limit(_MOST_COUNTED)).all()
        found += [(len(rows), row) for row in rows if row.account_id != account_id]
    found.sort(key=lambda each: (-each[1].kind, each[0], -each[1].seen_ms))
    best: dict[str, tuple[int, Any]] = {}
    for shared_by, row in found:
        best.setdefault(row.account_id, (shared_by, row))
    profiles = accounts.profiles(connection, list(best)[:_MOST_SHOWN])
    return [
        api.AccountLink(
            account=profile.as_message(),
            kind=row.kind,
            seen_at=timestamp(row.seen_ms),
            shared_by=shared_by,
            banned=profile.ban is not None,
        )
        for shared_by, row in best.values()
        if (profile := profiles.get(row.account_id))
    ]
