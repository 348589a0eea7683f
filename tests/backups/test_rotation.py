"""`backup --keep` deletes only backups of the same stores."""

import shutil
from itertools import count

import pytest

from bura_cli.failure import Failure
from bura_cli.hosting.backups import saving
from bura_cli.hosting.backups.archive import ArchiveLocation
from bura_cli.hosting.backups.restoring import restore
from bura_cli.hosting.backups.stores import Store
from bura_cli.hosting.children import free_port
from bura_serving.redis import hold
from bura_serving.redis.client import Redis
from bura_serving.redis.settings import RedisSettings
from tests.compatibility.write_fixture import STORED
from tests.support.deployment import SECRET
from tests.support.processes import BURA, Process

pytestmark = pytest.mark.extended


@pytest.fixture
def folder(tmp_path):
    (folder := tmp_path / "backups").mkdir()
    return folder


@pytest.fixture
def back_up(folder, monkeypatch):
    """Makes the next day's backup, and returns the days that the folder then has."""
    days = count(1)
    monkeypatch.setattr(saving, "next_in", lambda _: name_of(folder, next(days)))
    monkeypatch.setattr(hold, "NOTICE_SECONDS", 0)  # No service needs the time.

    async def make(settings, location=None, only=None, keep=2):
        await saving.back_up(settings, folder, location, only, keep)
        return [day for day in range(1, 32) if name_of(folder, day).exists()]

    return make


def name_of(folder, day):
    return folder / f"bura-202701{day:02}T031700Z.gz"


async def used(redis):
    """As by a service."""
    settings = RedisSettings(redis_url=redis.url, redis_wait_replicas=0)
    await (await Redis.connect(settings)).close()
    return settings


async def test_the_backups_of_a_lost_redis_stay_for_good(back_up, capsys, folder, redis):
    settings = await used(redis)
    assert [await back_up(settings) for _ in range(3)] == [[1], [1, 2], [2, 3]]
    assert capsys.readouterr().err == ""
    await redis.nodes[0].do("FLUSHALL")  # No service sees it, so no mark tells of it.
    assert [await back_up(settings, keep=1) for _ in range(2)][-1] == [2, 3, 4, 5]
    await used(redis)
    assert [await back_up(settings, keep=1) for _ in range(2)][-1] == [2, 3, 4, 5, 7]
    assert name_of(folder, 3).name in capsys.readouterr().err


async def test_what_names_no_store_stays_and_so_does_the_new_one(back_up, folder, redis):
    settings = await used(redis)
    await back_up(settings)
    shutil.copy(name_of(folder, 1), renamed := folder / "bura-before-upgrade.gz")
    name_of(folder, 1).rename(name_of(folder, 31))  # As if the clock had been ahead.
    shutil.copy(STORED / "0.1.0.backup.gz", name_of(folder, 20))
    name_of(folder, 21).touch()
    name_of(folder, 22).write_bytes(renamed.read_bytes()[:30])
    assert await back_up(settings, keep=1) == [2, 20, 21, 22]
    assert renamed.exists()
    with pytest.raises(Failure, match="needs a folder"):
        await saving.back_up(settings, renamed, keep=1)


@pytest.mark.database
async def test_the_backups_of_a_lost_database_stay_until_it_is_restored(
    back_up, databases, exits, folder, redis, tmp_path
):
    async def new_archive():
        port, url = free_port(), await databases.new_database()
        command = [BURA, "serve", "archive", "--port", port]
        archive = Process(command, tmp_path / f"{port}.log", port, secret=SECRET, database_url=url)
        exits.callback(archive.kill)
        return ArchiveLocation((await archive.start()).address, SECRET)

    settings, lost, empty = await used(redis), await new_archive(), await new_archive()
    assert [await back_up(settings, lost) for _ in range(3)][-1] == [2, 3]
    assert [await back_up(settings, empty) for _ in range(3)][-1] == [2, 3, 5, 6]
    assert await back_up(settings, only=Store.REDIS, keep=1) == [2, 3, 5, 6, 7]
    await restore(None, name_of(folder, 3), empty, Store.ARCHIVE, replace=True)
    assert await back_up(settings, empty) == [3, 5, 6, 7, 8]

    await restore(settings, name_of(folder, 8), empty, replace=True)
    with pytest.raises(Failure, match="finished matches in an archive"):
        await back_up(settings)  # Though no service has yet marked Redis as having one.
    assert await back_up(settings, empty, keep=1) == [3, 5, 6, 7, 8, 10]
