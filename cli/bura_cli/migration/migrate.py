"""Running the steps: copy and verify, and only then change Redis.

Each store is marked first, so that neither release serves it until the end. After a kill the same
run begins again, and finds in SQL what it has copied.
"""

import secrets
import time
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager
from pathlib import Path

from sqlalchemy import Connection

from bura_cli.failure import Failure
from bura_cli.migration.backups.saving import save_unmigrated
from bura_cli.migration.bulk_redis import BulkRedis, bulk_redis
from bura_cli.migration.job import UNREADABLE_KEY, Job
from bura_cli.migration.lease import exclusively
from bura_cli.migration.running_services import ServicesRunning, check_services_stopped
from bura_cli.migration.steps import CHANGES, COPIES, Copy
from bura_cli.migration.survey import Stage, Stores, Survey, reporting_failures, survey
from bura_players.storage import identity
from bura_players.storage.database import Database
from bura_players.storage.identity import State
from bura_players.storage.schema import metadata
from bura_serving.redis.format import FORMAT, FORMAT_KEY, MIGRATION_KEY
from bura_serving.redis.store_watch import STORE_ID_KEY
from bura_serving.refusals import Refused

USUAL_RECORD_DAYS = 90
NOTHING_TO_DO = "There is nothing to migrate."

_PASSES = 3
_PROGRESS_SECONDS = 5
_UNREADABLE_SHOWN = 20
_NEVER_IN_AN_ARCHIVE = ("accounts", "sign_ins", "contacts", "standings", "reports", "report_seats")


async def check(stores: Stores, accept_loss: bool = False) -> None:
    """Says what `migrate` would do, and raises what it would. It changes neither store."""
    async with bulk_redis(stores.redis) as redis:
        found = await survey(redis, stores.database_url)
        if not found.is_needed:
            print(NOTHING_TO_DO)
            return
        found.check(accept_loss)
        job = Job(redis, None, stores.record_days or USUAL_RECORD_DAYS)
        if found.format.stage != Stage.VERIFIED:
            print("It would copy these from Redis into the database, and verify them:")
            for step in COPIES:
                count = unreadable = 0
                async for batch in step.read(job):
                    count, unreadable = count + len(batch), unreadable + len(job.take_unreadable())
                damage = f", and set aside {unreadable:,} that cannot be read" * bool(unreadable)
                print(f"  {step.name}: {count:,}{damage}")
        print(f"In Redis it would then: {'; '.join(step.name for step in CHANGES)}.")
        if days := _promised_days(found, stores):
            print(f"With no archive before, matches would go on being kept for {days:g} days.")
        if not stores.is_private:
            await check_services_stopped(redis, may_write=False)
        print("Nothing was changed.")


async def migrate(
    stores: Stores,
    copy_to: Callable[[], Path] | None = None,
    accept_loss: bool = False,
) -> bool:
    """Returns whether there was anything to do. `copy_to` is asked only if a copy can be made."""
    async with bulk_redis(stores.redis) as redis, exclusively(redis, stores):
        found = await survey(redis, stores.database_url)
        if not found.is_needed:
            return False
        found.check(accept_loss)
        if not stores.is_private:
            await check_services_stopped(redis)
        if copy_to and found.is_untouched:
            archive_url = stores.database_url if found.database.is_archive else None
            await save_unmigrated(copy_to(), redis, archive_url)
        elif copy_to:
            print("No copy is saved, since the data is no longer as the earlier release left it.")
        async with opened_job(redis, stores) as job:
            store_id = await job.sql(begin, _promised_days(found, stores))
            if found.format.stage != Stage.VERIFIED:
                await mark(redis, Stage.COPYING, store_id)
                await _copy_undisturbed(job, stores)
                await mark(redis, Stage.VERIFIED, store_id)
            await change_redis(job)
            await job.sql(end)
        await redis.delete([MIGRATION_KEY])
    print("The data is migrated.")
    return True


@asynccontextmanager
async def opened(url: str) -> AsyncIterator[Database]:
    database = Database(url)
    try:
        with reporting_failures(url):
            await database.open(for_migration=True)
            try:
                yield database
            except Refused as refused:
                raise refused.__cause__ or Failure(str(refused)) from None
    finally:
        await database.close()


@asynccontextmanager
async def opened_job(redis: BulkRedis, stores: Stores) -> AsyncIterator[Job]:
    async with opened(stores.database_url) as database, database.session() as session:
        yield Job(redis, session, stores.record_days or USUAL_RECORD_DAYS)


def begin(connection: Connection, promised_days: float | None) -> str:
    """Returns the store's id."""
    store = identity.read(connection)
    days = promised_days or store.record_days
    identity.change(connection, state=State.MIGRATING, record_days=days)
    return store.id


def end(connection: Connection) -> None:
    identity.change(connection, state=State.PAIRED, epoch=secrets.token_hex(4))


async def mark(redis: BulkRedis, stage: Stage, store_id: str = "") -> None:
    await redis.change(
        ("SET", FORMAT_KEY, FORMAT),
        ("SET", MIGRATION_KEY, stage.value),
        *[("SET", STORE_ID_KEY, store_id)] * bool(store_id),
    )


async def copy_to_sql(job: Job) -> None:
    for step in COPIES:
        for number in range(_PASSES):
            count, changed = await _pass_over(job, step, "verifying" if number else "copying")
            if not changed:
                break
        else:
            raise Failure(
                f"The database's {step.name} go on differing from those in Redis, so nothing was "
                "deleted there. Stop whatever is writing to either, and run the command again."
            )
        if count:
            print(f"{step.name}: {count:,} verified")


async def change_redis(job: Job) -> None:
    for step in CHANGES:
        print(f"Redis: {step.name}")
        await step.run(job)
    if count := await job.redis.ask("HLEN", UNREADABLE_KEY):
        print(
            f"WARNING: {count:,} entries could not be migrated as they were. They are kept in the "
            f"Redis hash {UNREADABLE_KEY}, which may hold names: delete it once you have looked."
        )
        for field in sorted(await job.redis.ask("HRANDFIELD", UNREADABLE_KEY, _UNREADABLE_SHOWN)):
            print(f"  {field.decode()!a}")


async def _pass_over(job: Job, step: Copy, doing: str) -> tuple[int, int]:
    count, changed, shown_at = 0, 0, time.monotonic()
    async for batch in step.read(job):
        if batch:
            count, changed = count + len(batch), changed + await step.write(job, batch)
        await job.keep_unreadable()
        if time.monotonic() > shown_at + _PROGRESS_SECONDS:
            print(f"{step.name}: {doing}, {count:,} so far")
            shown_at = time.monotonic()
    await job.keep_unreadable()
    return count, changed


async def _copy_undisturbed(job: Job, stores: Stores) -> None:
    """A replica that was frozen may wake and delete what has been copied. No repeat would notice
    that, so the copy starts again."""

    def forget(connection: Connection) -> None:
        for name in _NEVER_IN_AN_ARCHIVE:
            connection.execute(metadata.tables[name].delete())

    await copy_to_sql(job)
    try:
        if not stores.is_private:
            await check_services_stopped(job.redis)
    except ServicesRunning:
        await job.sql(forget)
        raise


def _promised_days(found: Survey, stores: Stores) -> float | None:
    """With no archive, every match was deleted after BURA_RECORD_DAYS."""
    database = found.database
    if found.had_archive or database.was_archive or found.format.stage == Stage.VERIFIED:
        return None
    noted = database.store.record_days if database.store else None
    return stores.record_days or noted or USUAL_RECORD_DAYS
