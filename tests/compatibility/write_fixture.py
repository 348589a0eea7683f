"""Writes what this version stores into stored/: make stored-fixture

Only the files of this version are replaced. Those of a released version must never change.
"""

import asyncio
import json
from importlib.metadata import version
from pathlib import Path
from tempfile import TemporaryDirectory

from bura_table.storage.keys import pattern_of
from tests.compatibility import later_data
from tests.compatibility.sample_data import NO_EXPIRY, populate
from tests.support.deployment import SECRET, deployed, target
from tests.support.processes import bura
from tests.support.redis_servers import local_redis
from tests.support.waiting import eventually

STORED = Path(__file__).with_name("stored")


def run_on_stores(deployment, *command):
    settings = {"redis_url": deployment.redis.url, "secret": SECRET}
    if deployment.players:
        settings["archive_address"] = target(deployment.players)
    done = bura("admin", *command, **settings)
    assert done.returncode == 0, done.stderr


async def write(folder, release):
    settings = NO_EXPIRY | {"archives": 1, "retry_window": 0.1}
    async with (
        local_redis("single", folder) as redis,
        deployed(folder, redis, **settings) as deployment,
    ):
        expected = await populate(deployment) | {
            "since 0.2.0": await later_data.populate(deployment)
        }
        await eventually(lambda: redis.keys(pattern_of("archive")))
        run_on_stores(deployment, "backup", STORED / f"{release}.backup.gz")
    (STORED / f"{release}.json").write_text(json.dumps(expected, ensure_ascii=False) + "\n")


if __name__ == "__main__":
    with TemporaryDirectory() as scratch:
        asyncio.run(write(Path(scratch), version("bura")))
