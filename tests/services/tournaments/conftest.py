import pytest

from tests.support.accounts import PASSWORD, unique_name
from tests.support.deployment import deployed
from tests.support.redis_servers import local_redis


@pytest.fixture(scope="package")
async def club(layout_name, tmp_path_factory):
    """Two matchmakers. Absence is noticed in seconds."""
    folder = tmp_path_factory.mktemp("club")
    settings = {"presence_seconds": 2, "start_timeout": 4, "calls_per_second": 5000}
    async with (
        local_redis(layout_name, folder) as redis,
        deployed(
            folder, redis, matchmakers=2, coaches=0, rated_needs_registration=True, **settings
        ) as deployment,
    ):
        yield deployment


@pytest.fixture
async def admin(club, operator):
    return await operator(club)


@pytest.fixture
def registered(club, guests):
    async def register(count, bot=False):
        clients = await guests(club, count)
        for client in clients:
            if bot:
                await client.sign_out()
            await client.register(unique_name(), PASSWORD, bot=bot)
        return clients

    return register


@pytest.fixture
def online(exits):
    """Opens each client's account stream, which keeps it present."""
    from tests.support.watching import Watching

    async def watch(clients):
        streams = [Watching(each.watch_account()) for each in clients]
        for stream in streams:
            exits.push_async_callback(stream.close)
            await stream.until(lambda state: True)
        return streams

    return watch
