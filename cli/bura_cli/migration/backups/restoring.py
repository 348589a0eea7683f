"""Restoring an earlier release's backup, with no service running.

Its keys go into Redis, and its archive into a scratch database, and those two are migrated. The
result then takes the database's place as any backup does, so nothing that was taken away returns.
"""

import asyncio
import sys
from collections import defaultdict
from collections.abc import Iterable, Iterator
from pathlib import Path
from tempfile import TemporaryDirectory
from urllib.parse import quote

from sqlalchemy import exists, select

from bura.internal.v1.backup_pb2 import RestoreOutcome
from bura_cli.failure import Failure
from bura_cli.migration import migrate, old_keys
from bura_cli.migration.backups.archive_dump import load_archive
from bura_cli.migration.backups.file import Contents, KeyPart, Reader, reading
from bura_cli.migration.bulk_redis import BulkRedis, batches, bulk_redis
from bura_cli.migration.lease import exclusively
from bura_cli.migration.running_services import check_services_stopped
from bura_cli.migration.survey import Stage, Stores, Survey, snapshot, survey
from bura_players.backups.copying import restore_from
from bura_players.storage import identity
from bura_players.storage.schema.accounts import accounts
from bura_serving.redis.connections import Argument
from bura_serving.redis.format import MIGRATION_KEY
from bura_serving.redis.script import Script
from bura_serving.redis.store_watch import EMPTIED_KEY, STORE_ID_KEY

_LOAD = Script(__file__, "load")
_ELEMENTS_PER_STEP, _KEYS_PER_STEP = 1000, 200


def check(path: Path) -> None:
    with reading(path) as backup:
        contents = verified(backup)
    parts = [f"{contents.keys:,} keys"] * contents.has_redis
    parts += ["the archive" if contents.has_archive else "no archive"]
    print(
        f"{path} is whole. An earlier release made it at {_time_of(contents)}, "
        f"with {' and '.join(parts)}."
    )


def verified(backup: Reader) -> Contents:
    contents = backup.verify()
    if not contents.has_checksum:
        print(
            f"WARNING: {backup.path} lost its only checksum when it was unzipped, "
            "so damage may go unseen.",
            file=sys.stderr,
        )
    return contents


async def restore(
    backup: Reader, contents: Contents, stores: Stores, replace: bool, operator: str
) -> RestoreOutcome | None:
    """There is an outcome if a database was replaced."""
    async with bulk_redis(stores.redis) as redis, exclusively(redis, stores):
        found = await survey(redis, stores.database_url)
        if not contents.has_redis:
            await _restore_archive_alone(backup, stores, found)
            return None
        # A backup of Redis alone goes beside the archive that it was made without.
        keeps_archive = found.database.was_archive and not contents.has_archive
        await _check_may_replace(redis, found, replace, keeps_archive)
        if not stores.is_private:
            await check_services_stopped(redis)
        if keeps_archive:
            await _load_keys(backup, redis)
            await migrate.mark(redis, Stage.COPYING)
            await migrate.migrate(stores._replace(is_private=True))
            outcome = None
        else:
            outcome = await _replace_both(backup, contents, redis, stores, found, operator)
    restored = f"{contents.keys:,} keys" + " and the archive" * contents.has_archive
    print(f"Restored {restored}, as of {_time_of(contents)}.")
    return outcome


async def _restore_archive_alone(backup: Reader, stores: Stores, found: Survey) -> None:
    if found.database.revision:
        raise Failure(
            f"{backup.path} has an archive and no accounts, so it goes only into an empty database."
        )
    await asyncio.to_thread(load_archive, stores.database_url, backup.dump())
    print("Restored the archive. Now restore the backup of Redis, or run: bura admin migrate")


async def _check_may_replace(
    redis: BulkRedis, found: Survey, replace: bool, keeps_archive: bool
) -> None:
    if found.format.stage == Stage.RESTORING:  # An earlier try was allowed to.
        return
    has_keys = False
    async for names in redis.keys("bura:*"):
        if has_keys := any(map(old_keys.is_data, names)):
            break
    if has_keys and found.format.is_unmigrated and not found.is_half_restored:
        raise Failure(
            "Redis holds unmigrated data, and a restore must know what was deleted or banned "
            "since the backup. Nothing was restored. First run: bura admin migrate"
        )
    has_rows = found.database.has_accounts or found.database.has_matches
    if (has_keys or (has_rows and not keeps_archive)) and not replace:
        raise Failure("Bura has data here already. To drop that, add --replace.")


async def _replace_both(
    backup: Reader,
    contents: Contents,
    redis: BulkRedis,
    stores: Stores,
    found: Survey,
    operator: str,
) -> RestoreOutcome:
    with TemporaryDirectory(prefix="bura-restore-") as folder:
        scratch = stores._replace(database_url=f"sqlite:///{quote(folder)}/scratch.sqlite")
        days = None
        if contents.has_archive:
            print("Loading the archive.")
            await asyncio.to_thread(load_archive, scratch.database_url, backup.dump())
        else:
            days = await asyncio.to_thread(_promised_days, contents, stores, found)
        await _load_keys(backup, redis)
        async with migrate.opened_job(redis, scratch) as job:
            await job.sql(migrate.begin, days)
            await migrate.copy_to_sql(job)
            await migrate.change_redis(job)
            await job.sql(migrate.end)
        print("Putting it in the database's place.")
        async with (
            migrate.opened(scratch.database_url) as source,
            migrate.opened(stores.database_url) as target,
        ):
            outcome = await restore_from(source, target, True, operator, contents.made)
            store = await target.read_any_store(identity.read)
            await redis.change(("SET", STORE_ID_KEY, store.id))
            await target.write_any_store(identity.mark_paired, store)
    await redis.delete([MIGRATION_KEY])
    return outcome


def _promised_days(contents: Contents, stores: Stores, found: Survey) -> float | None:
    """A backup with no archive may be of a host who had one, and so kept matches for ever. Only a
    database that was migrated from that host's data knows."""
    if store := found.database.store:
        is_older = accounts.c.created_ms <= round(contents.made.timestamp() * 1000)
        with snapshot(stores.database_url) as connection:
            if connection.scalar(select(exists().where(is_older))):
                return store.record_days
    return stores.record_days or migrate.USUAL_RECORD_DAYS


async def _load_keys(backup: Reader, redis: BulkRedis) -> None:
    print("Loading the keys.")
    await migrate.mark(redis, Stage.RESTORING)
    await redis.delete([EMPTIED_KEY, old_keys.SWAPPING_MARK])
    async for names in redis.keys("bura:*"):
        await redis.delete(filter(old_keys.is_data, names))
    # A backup by 0.1.0's command may hold what is not data.
    for step in _steps(part for part in backup.keys() if old_keys.is_data(part.name)):  # noqa: SIM118
        same_tag: dict[str, list[KeyPart]] = defaultdict(list)
        for part in step:
            same_tag[old_keys.tag_of(part.name)].append(part)
        await asyncio.gather(*(_load(redis, parts) for parts in same_tag.values()))


def _steps(parts: Iterable[KeyPart]) -> Iterator[list[KeyPart]]:
    step: list[KeyPart] = []
    elements = 0
    for part in parts:
        for number, contents in enumerate(batches(part.contents, _ELEMENTS_PER_STEP)):
            start = part.start + number * _ELEMENTS_PER_STEP
            step.append(part._replace(contents=contents, start=start))
            elements += len(contents)
            if len(step) >= _KEYS_PER_STEP or elements >= _ELEMENTS_PER_STEP:
                yield step
                step, elements = [], 0
    yield step


async def _load(redis: BulkRedis, parts: list[KeyPart]) -> None:
    arguments: list[Argument] = []
    for part in parts:
        arguments += part.kind, part.life_ms, part.start, len(part.contents), *part.contents
    await redis.run(_LOAD, [part.name for part in parts], *arguments)


def _time_of(contents: Contents) -> str:
    return f"{contents.made:%Y-%m-%d %H:%M:%S} UTC"
