import asyncio
import itertools

import pytest

from tests.support.deployment import deployed
from tests.support.redis_servers import local_redis
from tests.support.waiting import eventually
from tests.support.watching import Watching

_turn_seconds = itertools.count(100)


@pytest.fixture(scope="package")
async def site(layout_name, tmp_path_factory):
    """Two replicas of each, on which absence is noticed in seconds."""
    folder = tmp_path_factory.mktemp("site")
    quickly = {"presence_seconds": 3, "claim_after": 2, "abort_wait": 2, "retry_window": 1}
    async with (
        local_redis(layout_name, folder) as redis,
        deployed(folder, redis, tables=2, matchmakers=2, coaches=0, **quickly) as deployment,
    ):
        yield deployment


@pytest.fixture
def clock():
    """One that keeps other tests out of this one's queue."""
    return next(_turn_seconds), 0


@pytest.fixture
def watch(exits):
    async def start(stream):
        watching = Watching(stream)
        exits.push_async_callback(watching.close)
        await watching.until(lambda latest: True)
        return watching

    return start


@pytest.fixture
def search(exits):
    """Starts a search, and returns its task and its progress once it is waiting."""

    async def start(client, *variant, **terms):
        progress = []
        task = asyncio.create_task(client.find_match(*variant, on_waiting=progress.append, **terms))
        exits.callback(task.cancel)
        await eventually(lambda: progress or task.done())
        assert progress, task.result().info
        return task, progress

    return start
