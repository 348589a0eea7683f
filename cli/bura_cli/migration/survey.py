"""What Redis and the database hold, and whether one may be migrated into the other."""

import asyncio
import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager
from enum import StrEnum
from pathlib import Path
from typing import NamedTuple

from alembic.runtime.migration import MigrationContext
from sqlalchemy import Connection, exc, inspect, make_url, select

from bura_cli.failure import Failure
from bura_cli.migration import old_keys
from bura_cli.migration.bulk_redis import BulkRedis
from bura_players.storage import identity
from bura_players.storage.dialects import begin, dialect_of, engine_for
from bura_players.storage.identity import State, Store
from bura_players.storage.migrating import known_revisions
from bura_players.storage.schema.accounts import accounts
from bura_players.storage.schema.matches import matches
from bura_serving.redis.format import FORMAT, StoredFormat
from bura_serving.redis.settings import RedisSettings
from bura_serving.redis.store_watch import STORE_ID_KEY


class Stage(StrEnum):
    COPYING = "copying"
    """The data in Redis is as the earlier release left it."""
    VERIFIED = "verified"
    RESTORING = "restoring"
    """Redis holds some of an earlier release's backup."""


class Stores(NamedTuple):
    redis: RedisSettings
    database_url: str
    record_days: float | None = None
    is_private: bool = False
    """Whether this process is known to be alone on that Redis, as when it has just started it."""


class DatabaseState(NamedTuple):
    revision: str | None = None
    store: Store | None = None
    has_accounts: bool = False
    has_matches: bool = False

    @property
    def is_archive(self) -> bool:
        """Whether it is as an earlier release left it."""
        return bool(self.revision) and not self.store

    @property
    def is_unmigrated(self) -> bool:
        return self.store.state is State.MIGRATING if self.store else self.is_archive

    @property
    def was_archive(self) -> bool:
        """A migration into any other database notes the retention as it begins."""
        return self.is_unmigrated and not (self.store and self.store.record_days)


class Survey(NamedTuple):
    format: StoredFormat
    store_id: str
    """As Redis has it."""
    had_archive: bool
    is_half_restored: bool
    database: DatabaseState

    @property
    def is_needed(self) -> bool:
        return self.format.is_unmigrated or self.database.is_unmigrated

    @property
    def is_untouched(self) -> bool:
        """Whether the earlier release could still use both stores."""
        is_begun = self.database.store and self.database.is_unmigrated
        return self.format.version < FORMAT and not is_begun

    def check(self, accept_loss: bool) -> None:
        database = self.database
        is_own = bool(database.store and database.store.id == self.store_id)
        if self.is_half_restored or self.format.stage == Stage.RESTORING:
            raise Failure("A restore into this Redis has not finished. Run that restore again.")
        if self.store_id and not is_own and self.format.stage != Stage.COPYING:
            raise Failure(
                "This Redis belongs to another database. "
                "Check BURA_REDIS_URL and BURA_DATABASE_URL."
            )
        if accept_loss and database.is_unmigrated and not self.format.is_unmigrated:
            return
        if database.has_accounts and not is_own:
            raise Failure(
                "That database holds another store's accounts. Give BURA_DATABASE_URL "
                "(--database-url) this deployment's archive, or an empty database if it had none."
            )
        if self.had_archive and not (database.was_archive or is_own or accept_loss):
            raise Failure(
                "This deployment kept its matches in an archive, and that database is not one. "
                "Give BURA_DATABASE_URL (--database-url) the archive's. If that is lost, "
                "restore a backup, or go on without its matches: bura admin migrate --accept-loss"
            )
        if database.has_matches and not self.format.is_unmigrated:
            raise Failure(
                "That database is an archive, but this Redis has none of its accounts. Check "
                "BURA_REDIS_URL (--redis). If Redis has lost them, restore a backup, "
                "or go on without them: bura admin migrate --accept-loss"
            )


async def survey(redis: BulkRedis, database_url: str) -> Survey:
    store_id = await redis.ask("GET", STORE_ID_KEY) or b""
    signs = old_keys.ARCHIVE_MARK, old_keys.UNMOVED_HISTORIES, old_keys.SWAPPING_MARK
    *of_an_archive, is_swapping = await redis.ask_all(("EXISTS", key) for key in signs)
    return Survey(
        await redis.client.stored_format(),
        store_id.decode(),
        any(of_an_archive),
        bool(is_swapping),
        await asyncio.to_thread(database_state, database_url),
    )


def database_state(url: str) -> DatabaseState:
    parsed = make_url(url)
    if parsed.get_backend_name() == "sqlite" and not Path(parsed.database or "").exists():
        return DatabaseState()
    with snapshot(url) as connection:
        revision = MigrationContext.configure(connection).get_current_revision()
        if revision is None:
            return DatabaseState()
        if revision not in known_revisions():
            raise Failure("A later release has migrated the database. Run that release.")
        has_matches = connection.scalar(select(matches.c.position).limit(1)) is not None
        if not inspect(connection).has_table(accounts.name):
            return DatabaseState(revision, has_matches=has_matches)
        has_accounts = connection.scalar(select(accounts.c.id).limit(1)) is not None
        return DatabaseState(revision, identity.read(connection), has_accounts, has_matches)


@contextmanager
def snapshot(url: str) -> Iterator[Connection]:
    """Unlike opening a `Database`, it leaves the schema alone."""
    engine = engine_for(url, connections=1)
    try:
        with reporting_failures(url), engine.begin() as connection:
            begin(connection, dialect_of(connection).begin_snapshot)
            yield connection
    finally:
        engine.dispose()


@contextmanager
def reporting_failures(url: str) -> Iterator[None]:
    try:
        yield
    except (exc.DBAPIError, sqlite3.Error) as error:
        cause = str(getattr(error, "orig", error)).partition("\n")[0].rstrip(".")
        parsed = make_url(url)
        where = parsed.set(drivername=parsed.get_backend_name(), query={})
        raise Failure(f"Cannot use the database {where}: {cause}.") from None
