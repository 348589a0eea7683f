"""Has the last of `RELEASES` write its files in stored/: make stored-fixture

It replaces no file, since those of a released version must never change.
"""

import asyncio
import json
from pathlib import Path
from tempfile import TemporaryDirectory

from bura_table.storage.keys import pattern_of
from tests.compatibility import later_data
from tests.compatibility.releases import STORED, released
from tests.compatibility.sample_data import NO_EXPIRY, populate
from tests.support.redis_servers import local_redis
from tests.support.source_trees import RELEASES
from tests.support.waiting import eventually


async def write(folder, version):
    backup, url = STORED / f"{version}.backup.gz", f"sqlite:///{folder}/bura.sqlite"
    assert not backup.exists(), "first add the new release to RELEASES"
    async with (
        local_redis("single", folder) as redis,
        released(version, folder, redis, url, coaches=1, retry_window=0.1, **NO_EXPIRY) as old,
    ):
        expected = await populate(old) | {"since 0.2.0": await later_data.populate(old)}
        await eventually(lambda: redis.keys(pattern_of("archive")))
        settings = old.tables[0].settings
        await old.release.output_of("-m", "bura_cli", "admin", "backup", backup, **settings)
    (STORED / f"{version}.json").write_text(json.dumps(expected, ensure_ascii=False) + "\n")


if __name__ == "__main__":
    with TemporaryDirectory() as scratch:
        asyncio.run(write(Path(scratch), list(RELEASES)[-1]))
