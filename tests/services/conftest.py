import pytest


@pytest.fixture(scope="session")
async def archived_services(layout_name, databases, tmp_path_factory):
    """As `services`, with an archive, and on a Redis whose every key a test may read."""
    from tests.support.deployment import deployed
    from tests.support.redis_servers import local_redis

    folder = tmp_path_factory.mktemp("archived")
    url = await databases.new_database()
    options = {"database_url": url, "calls_per_second": 5000, "retry_window": 1}
    async with (
        local_redis(layout_name, folder) as redis,
        deployed(folder, redis, coaches=0, archives=1, **options) as deployment,
    ):
        yield deployment


@pytest.fixture(params=["redis", "archive"])
def either_services(request, services, archived_services):
    return archived_services if request.param == "archive" else services
