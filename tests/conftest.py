import os
import random
from contextlib import AsyncExitStack
from itertools import cycle, islice

import pytest
from hypothesis import HealthCheck, settings

os.environ.setdefault("GRPC_VERBOSITY", "NONE")
os.environ.setdefault("GRPC_ENABLE_FORK_SUPPORT", "0")

pytest.register_assert_rewrite("tests.support")

settings.register_profile(
    "seeded",
    derandomize=True,
    max_examples=60,
    deadline=None,
    database=None,
    suppress_health_check=[HealthCheck.too_slow],
)
settings.load_profile("seeded")


def pytest_configure(config):
    """Gives each worker ports of its own, since a port is chosen a while before it is bound."""
    from bura_cli.hosting import children

    if worker := getattr(config, "workerinput", None):
        own = children._PORTS[int(worker["workerid"].removeprefix("gw")) :: worker["workercount"]]
        children._ports_in_turn = islice(cycle(own), random.randrange(len(own)), None)


def pytest_addoption(parser):
    parser.addoption("--redis-layout", default="single", choices=["single", "sentinel", "cluster"])
    parser.addoption("--database", default="sqlite", choices=["sqlite", "postgresql"])


@pytest.fixture(scope="session")
def layout_name(request):
    return request.config.getoption("--redis-layout")


@pytest.fixture(scope="session")
async def databases(request, tmp_path_factory):
    """`await databases.new_database()` gives the URL of an empty one, of the kind asked for."""
    from tests.support.databases import SqliteFiles, local_postgresql

    folder = tmp_path_factory.mktemp("databases")
    if request.config.getoption("--database") == "sqlite":
        yield SqliteFiles(folder)
    else:
        async with local_postgresql(folder, fsync="off") as server:
            yield server


@pytest.fixture(scope="session")
async def services(layout_name, databases, tmp_path_factory):
    """One deployment with two table replicas and two matchmakers, for tests that break nothing."""
    from tests.support.deployment import deployed
    from tests.support.redis_servers import shared_redis

    folder = tmp_path_factory.mktemp("services")
    options = {"database_url": await databases.new_database(), "calls_per_second": 5000}
    async with (
        shared_redis(layout_name, folder) as redis,
        deployed(folder, redis, tables=2, matchmakers=2, **options) as deployment,
    ):
        yield deployment


@pytest.fixture
async def exits():
    async with AsyncExitStack() as stack:
        yield stack


@pytest.fixture
async def redis(exits, tmp_path):
    from tests.support.redis_servers import local_redis

    return await exits.enter_async_context(local_redis("single", tmp_path))


@pytest.fixture
def deploy(exits, layout_name, databases, tmp_path):
    """Starts a deployment of the test's own, on a Redis of its own."""
    from tests.support.deployment import deployed
    from tests.support.redis_servers import local_redis

    async def start(layout=layout_name, redis_settings=(), tls=None, coaches=0, **options):
        if "database_url" not in options:
            options["database_url"] = await databases.new_database()
        redis = await exits.enter_async_context(local_redis(layout, tmp_path, tls, redis_settings))
        return await exits.enter_async_context(
            deployed(tmp_path, redis, coaches=coaches, **options)
        )

    return start


@pytest.fixture
def guests(exits):
    """Signs in clients, and spreads them over the table replicas."""

    async def sign_in(deployment, count, **options):
        clients = []
        for number in range(count):
            spread = {"replica": number % len(deployment.tables)} | options
            clients.append(await exits.enter_async_context(deployment.connect(**spread)))
            await clients[-1].sign_in_as_guest(f"Player {number}")
        return clients

    return sign_in


@pytest.fixture
def stub(exits):
    import grpc

    def make(kind, process):
        channel = grpc.aio.insecure_channel(process.address)
        exits.push_async_callback(channel.close)
        return kind(channel)

    return make


@pytest.fixture
def operator(exits):
    from bura_serving.auth.tokens import Role
    from tests.support.accounts import token_for

    async def connect(deployment):
        client = await exits.enter_async_context(deployment.connect())
        return client.as_operator(token_for(Role.OPERATOR))

    return connect
