"""Writes what this version stores into stored/: make stored-fixture

Only the files of this version are replaced. Those of a released version must never change.
"""

import asyncio
import json
from importlib.metadata import version
from pathlib import Path
from tempfile import TemporaryDirectory

from tests.compatibility import later_data
from tests.compatibility.sample_data import NO_EXPIRY, populate
from tests.support.deployment import deployed
from tests.support.processes import bura
from tests.support.redis_servers import local_redis
from tests.support.waiting import eventually

STORED = Path(__file__).with_name("stored")


async def write(folder, release):
    database = {"database_url": f"sqlite:///{folder}/archive.sqlite"}
    settings = NO_EXPIRY | database | {"archives": 1, "retry_window": 0.1}
    async with (
        local_redis("single", folder) as redis,
        deployed(folder, redis, **settings) as deployment,
    ):
        expected = await populate(deployment) | {
            "since 0.2.0": await later_data.populate(deployment)
        }
        await eventually(lambda: redis.keys("*:archive"))
        done = bura(
            "admin", "backup", STORED / f"{release}.backup.gz", redis_url=redis.url, **database
        )
        assert done.returncode == 0, done.stderr
    (STORED / f"{release}.json").write_text(json.dumps(expected, ensure_ascii=False) + "\n")


if __name__ == "__main__":
    with TemporaryDirectory() as scratch:
        asyncio.run(write(Path(scratch), version("bura")))
