"""With BURA_REDIS_WAIT_REPLICAS unset, a write is kept by a replica or by a synced log."""

import asyncio

import pytest

from bura_serving.errors import CannotStart
from bura_serving.redis import durability
from bura_serving.redis.client import Redis, StorageUnavailable
from bura_serving.redis.settings import RedisSettings
from tests.support.deployment import SECRET
from tests.support.managed_redis import managed_redis
from tests.support.processes import bura
from tests.support.redis_servers import DURABLE, local_redis
from tests.support.waiting import eventually

pytestmark = pytest.mark.failover


@pytest.fixture
def connect(exits):
    async def to(servers, serves=True, **settings):
        redis = await Redis.connect(RedisSettings(redis_url=servers.url, **settings), serves=serves)
        exits.push_async_callback(redis.close)
        return redis

    return to


async def is_acknowledged(redis):
    try:
        await redis.send_all([("SET", "bura:{a}", 1)], durable=True)
    except StorageUnavailable:
        return False
    return True


async def add_replica(servers):
    servers.replicas += 1
    replica = await servers._add_node(f"replicaof 127.0.0.1 {servers.nodes[0].port}")
    await servers.settled()
    return replica


async def test_a_stock_redis_is_refused_with_each_fix_unless_the_loss_is_accepted(connect, redis):
    done = bura("serve", "table", port=0, secret=SECRET, redis_url=redis.url)
    assert done.returncode == 1
    for words in ("no append-only file", "a replica", "appendfsync always", "WAIT_REPLICAS=0"):
        assert words in done.stderr
    assert await is_acknowledged(await connect(redis, redis_wait_replicas=0))
    assert await is_acknowledged(await connect(redis, serves=False))


async def test_a_log_counts_only_if_it_is_synced_before_every_answer(connect, exits, tmp_path):
    servers = await exits.enter_async_context(local_redis("single", tmp_path, settings=DURABLE))
    for name, unsafe, safe in (
        ("appendfsync", "everysec", "always"),
        ("no-appendfsync-on-rewrite", "yes", "no"),
    ):
        await servers.nodes[0].do("CONFIG", "SET", name, unsafe)
        with pytest.raises(CannotStart, match=f"its {name} is {unsafe}"):
            await connect(servers)
        await servers.nodes[0].do("CONFIG", "SET", name, safe)
    assert await is_acknowledged(await connect(servers))


async def test_a_synced_redis_waits_for_a_replica_only_while_it_has_one(connect, exits, tmp_path):
    servers = await exits.enter_async_context(local_redis("single", tmp_path, settings=DURABLE))
    redis = await connect(servers)
    (replica := await add_replica(servers)).pause()

    async def is_waiting():
        return not await is_acknowledged(redis)

    await eventually(is_waiting, 10)
    replica.kill()
    await eventually(lambda: is_acknowledged(redis), 10)


async def test_a_managed_redis_needs_a_replica_that_can_be_waited_for(connect, exits, tmp_path):
    servers = await exits.enter_async_context(managed_redis(tmp_path, settings=DURABLE))
    with pytest.raises(CannotStart, match=r"no replica connected.*does not answer CONFIG"):
        await connect(servers)
    replica = await add_replica(servers)
    redis = await connect(servers)
    await eventually(lambda: is_acknowledged(redis), 10)
    for command in ("wait", "info"):
        await servers.nodes[0].do("ACL", "SETUSER", "bura", f"-{command}")
        with pytest.raises(CannotStart, match=f"refuses {command.upper()}"):
            await connect(servers)
        await servers.nodes[0].do("ACL", "SETUSER", "bura", f"+{command}")

    replica.kill()
    assert not await is_acknowledged(redis)
    starting = asyncio.create_task(connect(servers))
    assert not (await asyncio.wait([starting], timeout=0.5))[0]
    await replica.start()
    redis = await starting
    await eventually(lambda: is_acknowledged(redis), 10)


@pytest.mark.parametrize("layout", ["sentinel", "cluster"])
async def test_a_layout_that_fails_over_waits_though_its_logs_are_synced(
    connect, exits, layout, monkeypatch, tmp_path
):
    servers = await exits.enter_async_context(local_redis(layout, tmp_path, False, DURABLE))
    serving, migrating = await connect(servers), await connect(servers, serves=False)
    await eventually(lambda: is_acknowledged(serving), 10)
    for replica in {*servers.nodes} - {*await servers.primaries()}:
        replica.kill()
    assert not any(await asyncio.gather(is_acknowledged(serving), is_acknowledged(migrating)))
    monkeypatch.setattr(durability, "REPLICA_RETURN_SECONDS", 0)
    with pytest.raises(CannotStart, match=r"no replica connected, so a failover.*REPLICAS=0"):
        await connect(servers)
    assert await is_acknowledged(await connect(servers, redis_wait_replicas=0))
