import pytest

from tests.compatibility.releases.rollout import Rollout
from tests.support.redis_servers import local_redis
from tests.support.source_trees import last_release


@pytest.fixture(scope="session")
def released():
    return last_release()


@pytest.fixture
async def redis(exits, tmp_path):
    return await exits.enter_async_context(local_redis("single", tmp_path))


@pytest.fixture
def rollout(exits, redis, released, tmp_path):
    rollout = Rollout(exits, tmp_path, redis, released)
    exits.callback(rollout.finish)
    return rollout
