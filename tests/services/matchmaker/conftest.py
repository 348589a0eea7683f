import pytest

from bura_serving.redis.client import Redis
from bura_serving.redis.settings import RedisSettings
from tests.support.redis_servers import local_redis


@pytest.fixture(scope="session")
async def bare_server(tmp_path_factory):
    """A Redis with no service on it."""
    async with local_redis("single", tmp_path_factory.mktemp("bare")) as server:
        yield server


@pytest.fixture
async def connect(bare_server, exits):
    """Empties that Redis, and gives connections to it such as a matchmaker has."""
    await bare_server.nodes[0].do("FLUSHALL")
    await bare_server.nodes[0].do("HSET", "bura:{pairing}:feed", "rebuilt_at", 1)  # No blocks.

    async def new():
        redis = await Redis.connect(
            RedisSettings.model_validate({"redis_url": bare_server.url, "redis_wait_replicas": 0})
        )
        exits.push_async_callback(redis.close)
        return redis

    return new
