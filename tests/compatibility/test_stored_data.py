"""What each release stored, opened by this one."""

import json

import pytest

from tests.compatibility import later_data
from tests.compatibility.sample_data import NO_EXPIRY, check_and_finish
from tests.compatibility.write_fixture import STORED, run_on_stores
from tests.support.deployment import deployed
from tests.support.redis_servers import local_redis

RELEASES = sorted({"0.1.0", "0.2.0", *(path.stem for path in STORED.glob("*.json"))})


@pytest.mark.parametrize("release", RELEASES)
async def test_its_live_tables_are_finished_and_nothing_is_forgotten(release, tmp_path):
    expected = json.loads((STORED / f"{release}.json").read_text())
    later = expected.get("since 0.2.0")
    count = int(bool(later))
    async with local_redis("single", tmp_path) as redis:
        only_archive = {"tables": 0, "matchmakers": 0, "coaches": 0, "archives": count}
        async with deployed(tmp_path, redis, **only_archive, **NO_EXPIRY) as stores:
            run_on_stores(stores, "restore", STORED / f"{release}.backup.gz")
        replicas = {"coaches": count, "archives": count}
        async with deployed(tmp_path, redis, **replicas, **NO_EXPIRY) as deployment:
            await check_and_finish(deployment, expected)
            if later:
                await later_data.check_and_finish(deployment, later)
