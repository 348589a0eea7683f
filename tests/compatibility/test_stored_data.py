"""What each release stored, opened by this one."""

import json

import pytest

from tests.compatibility.sample_data import NO_EXPIRY, check_and_finish
from tests.compatibility.write_fixture import STORED
from tests.support.deployment import deployed
from tests.support.processes import bura
from tests.support.redis_servers import local_redis

RELEASES = sorted({"0.1.0", *(path.stem for path in STORED.glob("*.json"))})


@pytest.mark.parametrize("release", RELEASES)
async def test_its_live_tables_are_finished_and_nothing_is_forgotten(release, tmp_path):
    async with local_redis("single", tmp_path) as redis:
        done = bura("admin", "restore", STORED / f"{release}.backup.gz", redis_url=redis.url)
        assert done.returncode == 0, done.stderr
        async with deployed(tmp_path, redis, coaches=0, **NO_EXPIRY) as deployment:
            await check_and_finish(deployment, json.loads((STORED / f"{release}.json").read_text()))
