"""The audit log of operators' actions."""

from collections.abc import Sequence

from sqlalchemy import Connection, select, tuple_

from bura.v1.archive_pb2 import AuditEntry
from bura_players.accounts import rows as accounts
from bura_players.accounts.erased import erased_among
from bura_players.checks import ACCOUNT_ID
from bura_players.storage.schema.moderation import audit_entries

_ERASE = "erase"
"""Its reason outlasts the account, so that the erasure can be accounted for."""
_TIME_BYTES = 6
_BATCH_SIZE = 500


def append(connection: Connection, entries: Sequence[AuditEntry]) -> None:
    new = {entry.id.encode(): entry for entry in reversed(entries)}
    kept = select(audit_entries.c.id).where(audit_entries.c.id.in_(list(new)))
    for entry_id in connection.scalars(kept).all():
        del new[entry_id]
    erased = erased_among(connection, map(_account_of, new.values()))
    for entry_id, entry in new.items():
        if entry.account_id in erased and entry.action != _ERASE:
            entry.ClearField("detail")
        connection.execute(
            audit_entries.insert().values(
                id=entry_id,
                made_ms=entry.made_at.ToMilliseconds(),
                account_id=_account_of(entry),
                entry=entry.SerializeToString(),
            )
        )


def cursor_of(entry: AuditEntry) -> bytes:
    return entry.made_at.ToMilliseconds().to_bytes(_TIME_BYTES) + entry.id.encode()


def page(connection: Connection, account_id: str, cursor: bytes, size: int) -> list[AuditEntry]:
    """Newest first, and about any account if none is given."""
    key = audit_entries.c.made_ms, audit_entries.c.id
    query = select(audit_entries.c.entry).order_by(*(each.desc() for each in key)).limit(size)
    if account_id:
        query = query.where(audit_entries.c.account_id == account_id)
    if cursor:
        before = int.from_bytes(cursor[:_TIME_BYTES]), cursor[_TIME_BYTES:]
        query = query.where(tuple_(*key) < before)
    return [AuditEntry.FromString(entry) for entry in connection.scalars(query)]


def with_names(connection: Connection, entries: list[AuditEntry]) -> list[AuditEntry]:
    """Only ids are stored, so that erasing has no name to find here."""
    ids = {each for entry in entries for each in (entry.operator, entry.account_id)}
    names = {each.id: each.name for each in accounts.profiles(connection, ids).values()}
    for entry in entries:
        entry.operator_name = names.get(entry.operator, "")
        entry.account_name = names.get(entry.account_id, "")
    return entries


def erase_details(connection: Connection, account_id: str) -> None:
    about = select(audit_entries.c.entry).where(audit_entries.c.account_id == account_id)
    for entry in map(AuditEntry.FromString, connection.scalars(about).all()):
        if entry.detail and entry.action != _ERASE:
            entry.ClearField("detail")
            chosen = audit_entries.update().where(audit_entries.c.id == entry.id.encode())
            connection.execute(chosen.values(entry=entry.SerializeToString()))


def delete_old(connection: Connection, before_ms: int) -> int:
    """One batch."""
    old = select(audit_entries.c.id).where(audit_entries.c.made_ms < before_ms).limit(_BATCH_SIZE)
    return connection.execute(audit_entries.delete().where(audit_entries.c.id.in_(old))).rowcount


def _account_of(entry: AuditEntry) -> str:
    return entry.account_id if ACCOUNT_ID.fullmatch(entry.account_id) else ""
