"""Imposing and lifting sanctions. Each edits the account, which the caller saves."""

import secrets
from collections.abc import Iterable
from typing import Any, TypeAlias

from sqlalchemy import Connection, Row, select

from bura.v1 import notice_pb2 as api
from bura_players.accounts import rows as accounts
from bura_players.accounts.account import Account
from bura_players.accounts.external import first_free
from bura_players.accounts.names import name_taken
from bura_players.moderation import notices
from bura_players.storage.schema.moderation import sanctions
from bura_players.times import now_ms, timestamp
from bura_serving.auth.revocations import NEVER

Kind: TypeAlias = api.SanctionKind.ValueType

LASTING = api.SANCTION_KIND_CHAT_TIMEOUT, api.SANCTION_KIND_RATED_EXCLUSION, api.SANCTION_KIND_BAN

_NEVER_MS = NEVER * 1000


def impose(connection: Connection, account: Account, asked: api.Sanction, seconds: int) -> None:
    """`asked` has the id, the kind, the reason and any new name."""
    now, kind = now_ms(), asked.kind
    row: dict[str, Any] = {"account_id": account.id, "id": asked.id, "kind": kind, "made_ms": now}
    row |= {"reason": asked.reason, "new_name": ""}
    if kind in LASTING:
        _end(connection, account.id, kind)
        row["until_ms"] = now + seconds * 1000 if seconds else _NEVER_MS
    if kind == api.SANCTION_KIND_BAN:
        account.ban, row["due_ms"] = asked.reason, row["until_ms"] if seconds else None
    if kind == api.SANCTION_KIND_RENAME:
        if asked.new_name and accounts.is_name_taken(connection, asked.new_name):
            raise name_taken()
        row["former_name"] = accounts.name_digest(account.name)
        usual = f"Player {100_000 + secrets.randbelow(900_000)}"
        account.name = row["new_name"] = asked.new_name or first_free(connection, usual)
    made = connection.execute(sanctions.insert().values(row).returning(sanctions)).one()
    notices.tell(connection, account.id, api.Notice(sanction=_message(made)))


def lift(connection: Connection, account: Account, kind: Kind) -> bool:
    """Returns whether one was in force. A ban of an earlier release has no row."""
    was_in_force = _end(connection, account.id, kind)
    if kind == api.SANCTION_KIND_BAN:
        was_in_force, account.ban = account.ban is not None, None
    if was_in_force:
        notices.tell(connection, account.id, api.Notice(lifted=kind))
    return was_in_force


def due_bans(connection: Connection) -> list[str]:
    """Some accounts whose bans have run out."""
    query = select(sanctions.c.account_id).where(sanctions.c.due_ms <= now_ms())
    return list(connection.scalars(query.limit(100)))


def end_due_ban(connection: Connection, account: Account) -> None:
    """Unless another has replaced it meanwhile."""
    if forget_due_ban(connection, account.id):
        account.ban = None


def forget_due_ban(connection: Connection, account_id: str) -> bool:
    due = sanctions.c.account_id == account_id, sanctions.c.due_ms <= now_ms()
    ending = sanctions.update().where(*due).values(due_ms=None)
    return bool(connection.execute(ending).rowcount)


def of(connection: Connection, account_id: str, only_in_force: bool = False) -> list[api.Sanction]:
    """Newest first."""
    query = select(sanctions).where(sanctions.c.account_id == account_id)
    if only_in_force:
        query = query.where(sanctions.c.until_ms > now_ms())
    return list(map(_message, sorted(connection.execute(query), key=lambda row: -row.made_ms)))


def excluded_among(connection: Connection, account_ids: Iterable[str]) -> set[str]:
    query = select(sanctions.c.account_id).where(
        sanctions.c.account_id.in_(list(account_ids)),
        sanctions.c.kind == api.SANCTION_KIND_RATED_EXCLUSION,
        sanctions.c.until_ms > now_ms(),
    )
    return set(connection.scalars(query))


def _end(connection: Connection, account_id: str, kind: Kind) -> bool:
    own = sanctions.update().filter_by(account_id=account_id, kind=kind)
    connection.execute(own.values(due_ms=None))
    ending = own.where(sanctions.c.until_ms > now_ms()).values(until_ms=None, ended_ms=now_ms())
    return bool(connection.execute(ending).rowcount)


def _message(row: Row[Any]) -> api.Sanction:
    has_end = row.until_ms and row.until_ms < _NEVER_MS
    return api.Sanction(
        id=row.id,
        kind=row.kind,
        reason=row.reason,
        made_at=timestamp(row.made_ms),
        ends_at=timestamp(row.until_ms) if has_end else None,
        ended_at=timestamp(row.ended_ms) if row.ended_ms else None,
        new_name=row.new_name,
    )
