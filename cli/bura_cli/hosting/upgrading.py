"""Finding the stores to migrate or restore into: those that are named, or a data folder's."""

import asyncio
import shlex
import sqlite3
import sys
from collections.abc import AsyncIterator, Mapping
from contextlib import AsyncExitStack, asynccontextmanager, closing, redirect_stdout
from datetime import UTC, datetime
from pathlib import Path
from typing import Any
from urllib.parse import quote

from bura_cli.failure import Failure
from bura_cli.hosting.data_folder import (
    DATABASE_FILE,
    data_folder,
    locked,
    running_address,
)
from bura_cli.hosting.pausing import paused, stores_of_running
from bura_cli.hosting.private_redis import private_redis
from bura_cli.migration import migrate
from bura_cli.migration.old_files import ARCHIVE_FILE, COPY_FILE, KEPT_DAYS
from bura_cli.migration.survey import Stores, database_state
from bura_cli.options.setting_flags import read_settings
from bura_players.matches.settings import MatchSettings
from bura_players.storage.settings import DatabaseSettings
from bura_serving.errors import CannotStart
from bura_serving.redis.settings import RedisSettings

Given = Mapping[str, Any]


def own_database_file(folder: Path) -> Path:
    is_unrenamed = (folder / ARCHIVE_FILE).exists() and not (folder / DATABASE_FILE).exists()
    return folder.absolute() / (ARCHIVE_FILE if is_unrenamed else DATABASE_FILE)


def sqlite_url(file: Path) -> str:
    return f"sqlite:///{quote(str(file))}"


def stores_of(folder: Path, given: Given, own_redis_url: str | None) -> Stores:
    """Our own Redis has no replica, and syncs every write unless its data is thrown away."""
    own = {"redis_url": own_redis_url, "redis_wait_replicas": 0} if own_redis_url else {}
    own_database = sqlite_url(own_database_file(folder))
    database = read_settings(DatabaseSettings, given, database_url=own_database)
    return Stores(
        read_settings(RedisSettings, given, **own),
        database.database_url.get_secret_value(),
        read_settings(MatchSettings, {"record_days": given.get("record_days")}).record_days,
        is_private=bool(own_redis_url),
    )


async def prepare_folder(folder: Path, given: Given, own_redis_url: str | None) -> Stores:
    """Others may be using a Redis that is not the folder's own, so that is left to the command."""
    if own_redis_url:
        with redirect_stdout(sys.stderr):  # The output may be another command's.
            await _migrate_folder(folder, stores_of(folder, given, own_redis_url))
    if not given.get("database_url"):
        await asyncio.to_thread(_rename_archive, folder)
    return stores_of(folder, given, own_redis_url)


def unmigrated_shared_redis(folder: Path, given: Given) -> CannotStart:
    """The URLs that were given are not repeated, since they may hold passwords."""
    url = given.get("database_url")
    database = "DATABASE_URL" if url else sqlite_url(folder.absolute() / DATABASE_FILE)
    words = ["bura", "admin", "migrate", "--redis", "REDIS_URL", "--database-url", database]
    for name in ("record_days", "redis_wait_replicas"):
        if value := given.get(name):
            words += f"--{name.replace('_', '-')}", value
    return CannotStart(
        "That Redis holds an earlier release's data, or its migration has not finished. Stop "
        f"whatever else uses it, and run this with the {'URLs' if url else 'URL'} that you gave: "
        f"{shlex.join([*words, '--backup', 'before-upgrade.gz'])}"
    )


async def run_migration(
    data: Path | None, given: Given, only_check: bool, backup: Path | None, accept_loss: bool
) -> None:
    if given.get("redis_url") and not given.get("database_url"):
        raise Failure(
            "Set BURA_DATABASE_URL (--database-url): the archive's database, or an empty one if "
            "there was no archive. For bura up --redis, that may be "
            f"{sqlite_url(data_folder(data).absolute() / DATABASE_FILE)}"
        )
    folder = Path() if given.get("redis_url") else data_folder(data)
    if not given.get("redis_url") and not (folder / "redis").is_dir():
        raise Failure(
            f"bura up has no Redis in {folder}. "
            "Give its folder (--data), or set BURA_REDIS_URL and BURA_DATABASE_URL."
        )
    async with _reached(folder, given) as stores:
        if only_check:
            await migrate.check(stores, accept_loss)
            return
        if stores.is_private and not backup:
            was_needed = await _migrate_folder(folder, stores, accept_loss)
        else:
            copy_to = (lambda: _new_file(backup)) if backup else None
            was_needed = await migrate.migrate(stores, copy_to, accept_loss)
    if not was_needed:
        print(migrate.NOTHING_TO_DO)


@asynccontextmanager
async def stopped_stores(data: Path | None, given: Given) -> AsyncIterator[Stores]:
    """A `bura up` that is serving them stops meanwhile."""
    named = {name: value for name, value in given.items() if value}
    is_whole = {"redis_url", "database_url"} <= named.keys()
    folder = Path() if is_whole and not _has_folder(data) else data_folder(data)
    running = stores_of_running(folder) if running_address(folder) else None
    if running is not None and named.get("redis_url") in (None, running.get("redis_url")):
        async with paused(folder), _reached(folder, running | named) as stores:
            yield stores
    elif "redis_url" in named and not is_whole:
        raise Failure("Set BURA_DATABASE_URL (--database-url) as well as BURA_REDIS_URL.")
    elif "redis_url" not in named and not data and not (folder / "redis").is_dir():
        raise Failure(
            "An earlier release made that backup. Stop the services and set BURA_REDIS_URL and "
            "BURA_DATABASE_URL, or give the folder of bura up (--data)."
        )
    else:
        async with _reached(folder, named) as stores:
            yield stores


def _has_folder(data: Path | None) -> bool:
    """A container's user may have no home."""
    try:
        return data_folder(data).is_dir()
    except Failure:
        return False


@asynccontextmanager
async def _reached(folder: Path, given: Given) -> AsyncIterator[Stores]:
    async with AsyncExitStack() as exits:
        own_redis_url = None
        if not (given.get("redis_url") and given.get("database_url")):
            exits.enter_context(locked(folder))
        if not given.get("redis_url"):
            own_redis_url = (await exits.enter_async_context(private_redis(folder))).url
        yield stores_of(folder, given, own_redis_url)


async def _migrate_folder(folder: Path, stores: Stores, accept_loss: bool = False) -> bool:
    copy = folder / COPY_FILE
    was_needed = await migrate.migrate(stores, lambda: copy, accept_loss)
    if was_needed and copy.exists():
        print(
            f"To go back, start the earlier release on an empty data folder, and run its "
            f"bura admin restore {copy} --replace\n"
            f"That copy is deleted in {KEPT_DAYS} days, or a day after any account is. "
            "To keep it, move it."
        )
    return was_needed


def _new_file(path: Path) -> Path:
    if path.is_dir():
        path /= f"before-migration-{datetime.now(UTC):%Y%m%dT%H%M%SZ}.gz"
    if path.exists():
        raise Failure(f"{path} exists. Give --backup a new name, or a folder.")
    return path


def _rename_archive(folder: Path) -> None:
    """Only once it is migrated, so that until then the earlier release still finds it."""
    file = own_database_file(folder)
    if file.name != ARCHIVE_FILE or database_state(sqlite_url(file)).is_unmigrated:
        return
    with closing(sqlite3.connect(file)) as connection:
        connection.execute("PRAGMA wal_checkpoint(TRUNCATE)")
    if not Path(f"{file}-wal").exists():  # Or another program has it open, and it keeps its name.
        file.rename(file.with_name(DATABASE_FILE))
        Path(f"{file}.lock").unlink(missing_ok=True)
