"""The audit log of operators' actions."""

from collections.abc import Sequence

from sqlalchemy import Connection, select, tuple_

from bura.v1.archive_pb2 import AuditEntry
from bura_archive.domain.matches import ACCOUNT_ID
from bura_archive.storage.matches import erased_among
from bura_archive.storage.schema import audit_entries

_TIME_BYTES = 6


def append(connection: Connection, entries: Sequence[AuditEntry]) -> None:
    new = {entry.id.encode(): entry for entry in reversed(entries)}
    kept = select(audit_entries.c.id).where(audit_entries.c.id.in_(list(new)))
    for entry_id in connection.scalars(kept).all():
        del new[entry_id]
    erased = erased_among(connection, map(_account_of, new.values()))
    for entry_id, entry in new.items():
        if entry.account_id in erased:
            entry.ClearField("detail")
        connection.execute(
            audit_entries.insert().values(
                id=entry_id,
                made_ms=entry.made_at.ToMilliseconds(),
                account_id=_account_of(entry),
                entry=entry.SerializeToString(),
            )
        )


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


def erase_details(connection: Connection, account_id: str) -> None:
    about = select(audit_entries.c.entry).where(audit_entries.c.account_id == account_id)
    for entry in map(AuditEntry.FromString, connection.scalars(about).all()):
        if entry.detail:
            entry.ClearField("detail")
            chosen = audit_entries.update().where(audit_entries.c.id == entry.id.encode())
            connection.execute(chosen.values(entry=entry.SerializeToString()))


def _account_of(entry: AuditEntry) -> str:
    return entry.account_id if ACCOUNT_ID.fullmatch(entry.account_id) else ""
