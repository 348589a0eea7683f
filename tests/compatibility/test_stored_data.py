"""What each release stored, opened by this one."""

import json

import pytest

from tests.compatibility import later_data
from tests.compatibility.sample_data import NO_EXPIRY, check_and_finish
from tests.compatibility.write_fixture import STORED
from tests.support.deployment import deployed
from tests.support.processes import bura
from tests.support.redis_servers import local_redis

RELEASES = sorted({"0.1.0", "0.2.0", *(path.stem for path in STORED.glob("*.json"))})


@pytest.mark.parametrize("release", RELEASES)
async def test_its_live_tables_are_finished_and_nothing_is_forgotten(release, tmp_path):
    expected = json.loads((STORED / f"{release}.json").read_text())
    later = expected.get("since 0.2.0")
    database = {"database_url": f"sqlite:///{tmp_path}/archive.sqlite"} if later else {}
    replicas = dict.fromkeys(("coaches", "archives"), int(bool(later)))
    async with local_redis("single", tmp_path) as redis:
        done = bura(
            "admin", "restore", STORED / f"{release}.backup.gz", redis_url=redis.url, **database
        )
        assert done.returncode == 0, done.stderr
        async with deployed(tmp_path, redis, **replicas, **database, **NO_EXPIRY) as deployment:
            await check_and_finish(deployment, expected)
            if later:
                await later_data.check_and_finish(deployment, later)
