"""An earlier release's services and stores, and this release's commands on them."""

import asyncio
from contextlib import asynccontextmanager
from pathlib import Path

from bura_cli.migration.backups import file, restoring
from bura_cli.migration.backups.archive_dump import load_archive
from bura_cli.migration.bulk_redis import bulk_redis
from bura_cli.migration.survey import snapshot
from bura_players.storage.database_url import with_driver
from bura_serving.redis.format import FORMAT_KEY, MIGRATION_KEY
from bura_serving.redis.settings import RedisSettings
from tests.support.deployment import Deployment, target
from tests.support.processes import bura
from tests.support.source_trees import release

STORED = Path(__file__).with_name("stored")


class Released(Deployment):
    """Its archive, if it is given a database, is in the place of the players service."""

    def __init__(self, version, folder, redis, database_url=None, coaches=0, **settings):
        self.release, count = release(version), int(bool(database_url))
        super().__init__(folder, redis, 1, 1, coaches, count, program=self.release.bura, **settings)
        self.archives = self.players
        for archive in self.archives:
            archive.command[archive.command.index("players")] = "archive"
        stores = {"archive_address": target(self.archives), "database_url": database_url}
        for process in self.processes:
            process.settings |= stores if database_url else {}

    def connect(self, **options):
        return super().connect(**{"players_server": target(self.matchmakers)} | options)


@asynccontextmanager
async def released(*args, **settings):
    old = Released(*args, **settings)
    try:
        await asyncio.gather(*(process.start() for process in old.processes))
        yield old
    finally:
        for process in old.processes:
            process.kill()


async def admin(redis, database_url, *arguments, **settings):
    stores = {"redis_url": redis.url, "database_url": database_url}
    return await asyncio.to_thread(bura, "admin", *arguments, **stores | settings)


async def sql(url, statement):
    with snapshot(with_driver(url)) as connection:
        return list(map(tuple, connection.exec_driver_sql(statement)))


async def succeeds(running):
    done = await running
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


async def as_it_was_left(version, redis, database_url):
    """Fills the stores as that release had them when it made its stored backup."""
    with file.reading(STORED / f"{version}.backup.gz") as backup:
        async with bulk_redis(RedisSettings(redis_url=redis.url)) as reached:
            await restoring._load_keys(backup, reached)
            await reached.change(("DEL", MIGRATION_KEY), ("SET", FORMAT_KEY, 1))
            if backup.verify().has_archive:
                await reached.change(("SET", "bura:{format}:archive", 1))
                load_archive(with_driver(database_url), backup.dump())
