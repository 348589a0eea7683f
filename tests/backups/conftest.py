import itertools

import pytest

from tests.support.databases import local_postgresql
from tests.support.deployment import deployed
from tests.support.redis_servers import local_redis


@pytest.fixture(scope="session")
async def postgresql(tmp_path_factory):
    async with local_postgresql(tmp_path_factory.mktemp("postgresql"), fsync="off") as server:
        yield server


@pytest.fixture
def deploy(exits, postgresql, tmp_path):
    """Starts another deployment, with a Redis and a database of its own."""
    folders = (tmp_path / str(number) for number in itertools.count())

    async def start(layout="single", **options):
        folder = next(folders)
        redis = await exits.enter_async_context(local_redis(layout, folder, tls=False))
        usual = {"coaches": 0, "archives": 1, "database_url": await postgresql.new_database()}
        return await exits.enter_async_context(deployed(folder, redis, **usual | options))

    return start


@pytest.fixture
def file(tmp_path):
    return tmp_path / "bura.gz"
