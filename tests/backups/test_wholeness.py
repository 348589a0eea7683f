"""How a backup knows that there is an archive which it was not given."""

import time

import pytest

from bura_cli.failure import Failure
from bura_cli.hosting.backups.saving import back_up
from bura_cli.hosting.backups.stores import Store, reach_redis
from bura_serving.redis.settings import RedisSettings
from bura_serving.redis.store_watch import MARK_KEYS

pytestmark = pytest.mark.extended

DAY = 86_400


async def test_the_mark_of_an_archive_lasts_until_services_have_long_had_none(redis, file):
    do, settings = redis.nodes[0].do, RedisSettings(redis_url=redis.url)

    async def is_refused(service_has_archive=None):
        async with reach_redis(settings) as reached:
            await reached.watch.read_marks(service_has_archive)
        try:
            await back_up(settings, file)
        except Failure as failure:
            return "--only redis" in str(failure)
        return False

    await do("SET", MARK_KEYS.archive, 1, "EX", 30 * DAY)  # As 0.2.0 leaves it.
    assert await is_refused(service_has_archive=False)
    assert await is_refused(service_has_archive=True)
    assert await do("TTL", MARK_KEYS.archive) == -1
    assert await is_refused(service_has_archive=False)
    await do("SET", MARK_KEYS.archive, int(time.time()) - 31 * DAY)
    assert await is_refused()
    assert not file.exists()

    await back_up(settings, file, only=Store.REDIS)
    assert not await do("EXISTS", "bura:{format}:backup")
    assert not await is_refused(service_has_archive=False)
    assert await do("EXISTS", "bura:{format}:backup")
