"""A restore: load beside the live tables, take away again what was taken since, and swap.

Only the swap changes anything that the service reads, and it is one transaction.
"""

import asyncio
import secrets
from collections.abc import AsyncIterator, Iterator
from contextlib import asynccontextmanager, contextmanager, suppress
from datetime import UTC, datetime
from functools import partial

import structlog
from sqlalchemy import Connection, exc, exists, func, select, text
from sqlalchemy.schema import CreateIndex

from bura.internal.v1.backup_pb2 import RestoreOutcome
from bura.v1.archive_pb2 import AuditEntry
from bura_players.backups import last_backup, lineage, merging
from bura_players.backups.dump_format import bad_dump
from bura_players.backups.dumps import RESTORED, DumpReader, Rows, insert, row_counts
from bura_players.backups.lease import LEASE_MS, Lease
from bura_players.backups.lineage import Lineage
from bura_players.backups.staging import on_staged_tables, staged, to_merge
from bura_players.backups.steps import Steps
from bura_players.backups.table_swap import swap_of
from bura_players.moderation import audit
from bura_players.storage import identity
from bura_players.storage.database import Database, Session
from bura_players.storage.schema.restores import dropped_accounts, past_epochs
from bura_players.storage.schema.stats import daily_counts
from bura_players.storage.schema.store import head, store
from bura_players.times import now_ms, timestamp
from bura_serving.refusals import Reason, Refused

log = structlog.get_logger()

_STAGED = {name: staged(table) for name, table in RESTORED.items()}
_SWAPPED = {name: table for name, table in RESTORED.items() if table not in (head, store)}
"""Writers queue on the row of `head`, and replicas watch that of `store`, so those are updated."""


class Restore:
    def __init__(
        self, database: Database, session: Session, lease: Lease, replace: bool, operator: str
    ) -> None:
        self._database = database
        self._session = session
        self._steps = Steps(database, session, lease)
        self._replace = replace
        self._operator = operator
        self._reader = DumpReader()
        self._epoch = ""
        self._lineage = Lineage(0, 0)

    async def begin(self) -> None:
        await self._steps.clear()
        await self._steps.write(_create_staged)

    async def add(self, piece: bytes) -> None:
        with _as_damage():
            if found := await self._session.run(lambda _: self._reader.feed(piece)):
                await self._insert(found)

    async def finish(self, before_migration_ms: int | None = None) -> None:
        """An earlier release's backup gives its time, since its dump was made only now."""
        with _as_damage():
            late = await self._session.run(lambda _: self._reader.finish())
            while rows := await self._session.run(lambda _: next(late, None)):
                await self._insert([rows])
            for statement in await self._session.run(_indexing):
                await self._steps.index(partial(_execute, statement))
            saved = await self._database.read_any_store(_staged_store)
        self._epoch = lineage.BEFORE_MIGRATION if before_migration_ms else saved.epoch
        made_ms = before_migration_ms or self._reader.made_ms
        self._lineage = await self._database.read_any_store(lineage.compare, self._epoch, made_ms)
        await self._steps.alter(
            lambda connection: swap_of(connection).watch(connection, merging.WATCHED)
        )
        for key, other in merging.comparisons():
            after: str | None = ""
            while after is not None:
                find = partial(merging.find_some, key=key, other=other, after=after)
                after = await self._steps.write(find)
        await self._catch_up()

    async def commit(self) -> RestoreOutcome:
        dropped = await self._database.read_any_store(_count_dropped)
        await self._steps.write(merging.forget_delivered)
        while not (outcome := await self._steps.alter(self._swap, _SWAPPED)):
            await self._catch_up()
        outcome.dropped_accounts = dropped
        log.info("database restored", matches=self._reader.counts["matches"], dropped=dropped)
        with suppress(Refused):
            await self._database.read_store()
        return outcome

    def close(self) -> None:
        self._reader.close()

    def check_empty(self, connection: Connection) -> None:
        for table in _SWAPPED.values():
            is_data = not self._replace and table not in (past_epochs, daily_counts)
            if is_data and connection.scalar(select(exists().select_from(table))):
                raise Refused(
                    Reason.ARCHIVE_NOT_EMPTY,
                    "The database already holds data. To drop that, add --replace.",
                )

    async def _insert(self, found: list[Rows]) -> None:
        await self._steps.write(lambda connection: insert(connection, _STAGED, found))

    async def _catch_up(self) -> None:
        while not await self._steps.write(partial(merging.merge_some, lineage=self._lineage)):
            pass

    def _swap(self, connection: Connection) -> RestoreOutcome | None:
        """None if too much has changed meanwhile for one short transaction."""
        self.check_empty(connection)
        if not merging.merge_some(connection, self._lineage):
            return None
        made_ms, saved = self._lineage.made_ms, _staged_store(connection)
        unknown_since_ms = lineage.merge(connection, self._epoch, made_ms)
        position = connection.execute(select(staged(head).c.position)).scalar_one()
        connection.execute(head.update().values(position=position))
        lineage.begin_epoch(connection, id=saved.id, record_days=saved.record_days)
        last_backup.note(connection, made_ms)
        made = datetime.fromtimestamp(made_ms // 1000, UTC)
        with on_staged_tables(connection):
            record(connection, self._operator, "restore", f"a backup of {made:%Y-%m-%d %X} UTC")
        swap_of(connection).swap(connection, _SWAPPED.values())
        return RestoreOutcome(
            made_at=timestamp(made_ms),
            counts=row_counts(self._reader.counts),
            unknown_since=timestamp(unknown_since_ms) if unknown_since_ms else None,
        )


@asynccontextmanager
async def restoring(database: Database, replace: bool, operator: str) -> AsyncIterator[Restore]:
    """However it ends, `steps.keep_clearing` then drops the tables that it leaves."""

    async def keep_renewing() -> None:
        while True:
            await asyncio.sleep(LEASE_MS / 5000)
            with suppress(Refused):
                await database.write_any_store(lease.renew)

    async with database.session() as session:
        restore = Restore(database, session, lease := Lease(LEASE_MS), replace, operator)
        await database.read_any_store(restore.check_empty)
        renewing = asyncio.create_task(keep_renewing())
        try:
            await database.write_any_store(lease.take)
            await restore.begin()
            yield restore
        finally:
            renewing.cancel()
            lease.give_up()
            ends = database.write_any_store(lease.renew), session.run(lambda _: restore.close())
            await asyncio.shield(asyncio.gather(*ends, return_exceptions=True))


def record(connection: Connection, operator: str, action: str, detail: str) -> None:
    entry = AuditEntry(id=secrets.token_hex(16), operator=operator, action=action, detail=detail)
    entry.made_at.FromMilliseconds(now_ms())
    audit.append(connection, [entry])


@contextmanager
def _as_damage() -> Iterator[None]:
    try:
        yield
    except (KeyError, TypeError, ValueError, exc.IntegrityError, exc.DataError, exc.NoResultFound):
        raise bad_dump("is damaged") from None


def _create_staged(connection: Connection) -> None:
    to_merge.create(connection)
    for table in _STAGED.values():
        swap_of(connection).create(connection, table)


def _indexing(connection: Connection) -> list[CreateIndex | str]:
    return [each for table in _STAGED.values() for each in swap_of(connection).indexing(table)]


def _execute(statement: CreateIndex | str, connection: Connection) -> None:
    connection.execute(text(statement) if isinstance(statement, str) else statement)


def _staged_store(connection: Connection) -> identity.Store:
    with on_staged_tables(connection):
        return identity.read(connection)


def _count_dropped(connection: Connection) -> int:
    query = select(func.count()).select_from(staged(dropped_accounts))
    return connection.execute(query).scalar_one()
