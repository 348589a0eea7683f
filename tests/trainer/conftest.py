import pytest

from tests.support.deployment import deployed
from tests.support.redis_servers import local_redis


@pytest.fixture(scope="package")
async def two_coaches(databases, tmp_path_factory):
    """As `services`, with two coaches that share nothing else."""
    folder = tmp_path_factory.mktemp("trainer")
    options = {"database_url": await databases.new_database(), "calls_per_second": 5000}
    async with (
        local_redis("single", folder) as redis,
        deployed(folder, redis, coaches=2, **options) as deployment,
    ):
        yield deployment
