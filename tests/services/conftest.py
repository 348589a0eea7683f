import pytest


@pytest.fixture(scope="session")
async def brisk_services(layout_name, databases, tmp_path_factory):
    """As `services`, but with no coach, on a Redis whose every key a test may read, and which lets
    a match go a second after the database has it."""
    from tests.support.deployment import deployed
    from tests.support.redis_servers import local_redis

    folder = tmp_path_factory.mktemp("brisk")
    url = await databases.new_database()
    options = {"database_url": url, "calls_per_second": 5000, "retry_window": 1}
    async with (
        local_redis(layout_name, folder) as redis,
        deployed(folder, redis, coaches=0, **options) as deployment,
    ):
        yield deployment
