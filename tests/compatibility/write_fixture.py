"""Has this version write its files in stored/, as it is released: make stored-fixture

It replaces no file, since those of a released version must never change.
"""

import asyncio
import gzip
import json
import sqlite3
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

import grpc

from tests.backups.operating import succeeds
from tests.compatibility import later_data, sample_data, staff_data
from tests.compatibility.redis_copies import save_keys
from tests.compatibility.releases import STORED
from tests.support.deployment import deployed
from tests.support.redis_servers import local_redis


def stub(kind, process):
    return kind(grpc.aio.insecure_channel(process.address))


async def write(folder, version):
    assert not list(STORED.glob(f"{version}.*")), "first raise the version in pyproject.toml"
    async with local_redis("single", folder) as redis:
        async with deployed(folder, redis, retry_window=0.1, **sample_data.NO_EXPIRY) as site:
            expected = {"since 0.3.0": await staff_data.populate(site, stub)}
            expected |= await sample_data.populate(site)
            expected["since 0.2.0"] = await later_data.populate(site)
            await succeeds(site, "backup", STORED / f"{version}.backup.gz")
        await save_keys(redis, STORED / f"{version}.redis.gz")
    sqlite3.connect(folder / "bura.sqlite").execute("VACUUM INTO ?", [str(folder / "copy")])
    (STORED / f"{version}.sqlite.gz").write_bytes(gzip.compress((folder / "copy").read_bytes()))
    (STORED / f"{version}.json").write_text(json.dumps(expected, ensure_ascii=False) + "\n")


if __name__ == "__main__":
    with TemporaryDirectory() as scratch:
        asyncio.run(write(Path(scratch), sys.argv[1]))
