"""How much of a backup's future the live database knows.

An epoch runs from one restore or fresh start to the next. A database knows all that was taken away
in its own. For each other epoch that it has met, live or in a backup, it notes until when it knows.
"""

import secrets
from typing import NamedTuple

from sqlalchemy import Connection, exists, select

from bura_players.backups.staging import on_staged_tables
from bura_players.storage import identity
from bura_players.storage.dialects import upsert
from bura_players.storage.schema.accounts import accounts
from bura_players.storage.schema.restores import past_epochs
from bura_players.times import now_ms

BEFORE_MIGRATION = ""
"""The epoch of an earlier release's backup."""


class Known(NamedTuple):
    known_until_ms: int
    is_whole: bool
    """Whether the epoch ended then."""


class Lineage(NamedTuple):
    made_ms: int
    """When the backup was made."""
    shared_until_ms: int
    """The live database knows the backup's past up to this moment."""

    @property
    def knows_backup(self) -> bool:
        return self.shared_until_ms >= self.made_ms


def compare(connection: Connection, epoch: str, made_ms: int) -> Lineage:
    live, saved = _both(connection, epoch, made_ms)
    if epoch in live and live[epoch].is_whole:
        return Lineage(made_ms, made_ms)
    shared = [min(live[each], saved[each]).known_until_ms for each in live.keys() & saved.keys()]
    return Lineage(made_ms, max(shared, default=made_ms - 1))


def merge(connection: Connection, epoch: str, made_ms: int) -> int | None:
    """Gives the staged tables what both know. Returns when the first gap since begins."""
    live, saved = _both(connection, epoch, made_ms)
    known = saved | {name: _fuller(each, saved.get(name, each)) for name, each in live.items()}
    with on_staged_tables(connection):
        _store(connection, known)
    gaps = (until for until, is_whole in known.values() if not is_whole and until >= made_ms)
    return min(gaps, default=None)


def end_epoch(connection: Connection) -> None:
    _store(connection, {identity.read(connection).epoch: Known(now_ms(), is_whole=True)})


def begin_epoch(connection: Connection, **values: object) -> None:
    """The feed's followers start again, and Redis is given the store's id."""
    identity.change(
        connection, state=identity.State.REPLACING, epoch=secrets.token_hex(4), **values
    )


def _both(
    connection: Connection, epoch: str, made_ms: int
) -> tuple[dict[str, Known], dict[str, Known]]:
    now = Known(now_ms(), is_whole=True)
    live = _read(connection) | {identity.read(connection).epoch: now}
    if epoch == BEFORE_MIGRATION and epoch not in live:
        was_migrated = select(exists().where(accounts.c.created_ms <= made_ms))
        live |= {epoch: now} if connection.scalar(was_migrated) else {}
    with on_staged_tables(connection):
        return live, _read(connection) | {epoch: Known(made_ms, is_whole=False)}


def _fuller(one: Known, other: Known) -> Known:
    return max(one, other, key=lambda each: (each.is_whole, each.known_until_ms))


def _read(connection: Connection) -> dict[str, Known]:
    return {epoch: Known(*known) for epoch, *known in connection.execute(select(past_epochs))}


def _store(connection: Connection, known: dict[str, Known]) -> None:
    rows = [{"epoch": epoch, **each._asdict()} for epoch, each in known.items()]
    upsert(connection, past_epochs, rows)
