"""Finding the primaries, and staying subscribed to them. Run on both Redis 7.0 and 8."""

import asyncio
import logging
import signal

import pytest
from redis.exceptions import RedisError

from bura_cli.hosting.children import free_port
from bura_serving.errors import CannotStart
from bura_serving.redis.client import Redis
from bura_serving.redis.connections import FAILURES
from bura_serving.redis.settings import RedisSettings
from bura_serving.redis.topology import Topology
from bura_serving.redis.url import RedisUrl
from tests.support.redis_servers import QUOTED_PASSWORD, local_redis
from tests.support.waiting import eventually

pytestmark = pytest.mark.failover

CHANNELS = [f"bura:{{{number}}}:events" for number in range(12)]


async def connect(url):
    return await Redis.connect(RedisSettings(redis_url=url))


async def test_a_cluster_that_cannot_be_used_is_refused_with_the_cause(tmp_path):
    settings = ["cluster-enabled yes", f"cluster-port {free_port()}"]
    async with local_redis("single", tmp_path, settings=settings) as server:
        url = server.url.replace("redis://", "redis+cluster://")
        with pytest.raises(CannotStart, match="slots"):
            await connect(url)
        with pytest.raises(CannotStart, match="refused the user or password"):
            await connect(url.replace(QUOTED_PASSWORD, "wrong"))
    with pytest.raises(CannotStart, match=r"Cannot reach Redis at .* connecting to"):
        await connect(url)
    async with local_redis("single", tmp_path / "standalone") as server:
        with pytest.raises(CannotStart, match=r"(?i)cluster"):
            await connect(server.url.replace("redis://", "redis+cluster://"))


async def test_a_cluster_that_is_away_fails_each_discovery_and_logs_no_error(
    exits, tmp_path, caplog
):
    servers = await exits.enter_async_context(local_redis("cluster", tmp_path))
    topology = Topology(RedisUrl.parse(servers.url))
    exits.push_async_callback(topology.close)
    await topology.discover()
    servers.stop()
    refreshes = topology._cluster.nodes_manager

    async def has_failed_to_refresh():
        with pytest.raises(FAILURES):
            await topology.discover()
        return refreshes._failed_refreshes

    await eventually(has_failed_to_refresh)
    assert not [record for record in caplog.records if record.levelno >= logging.ERROR]


async def test_a_sentinel_that_missed_a_failover_is_overruled_by_a_higher_epoch(exits, tmp_path):
    servers = await exits.enter_async_context(local_redis("sentinel", tmp_path))
    topology = Topology(RedisUrl.parse(servers.url))
    exits.push_async_callback(topology.close)
    (old,) = await servers.primaries()
    stale, leader, _ = servers.sentinels
    # It can then neither hear of the failover through the servers, nor be told by its peers.
    await stale.do("SENTINEL", "SET", "bura", "auth-pass", "wrong")
    await stale.do("SENTINEL", "SET", "bura", "down-after-milliseconds", 600_000)
    await stale.do("ACL", "SETUSER", "default", "-publish")
    await eventually(lambda: leader.do("SENTINEL", "FAILOVER", "bura"), ignoring=RedisError)

    async def has_moved():
        return (await topology.discover()).addresses[0].port != old.port

    await eventually(has_moved)
    _, port = await stale.do("SENTINEL", "GET-MASTER-ADDR-BY-NAME", "bura")
    assert int(port) == old.port


@pytest.mark.parametrize("fault", ["disconnected", "dead", "hung"])
async def test_subscriptions_across_slots_are_made_again_and_say_so(exits, tmp_path, fault):
    hostless = ["cluster-preferred-endpoint-type unknown-endpoint"]
    servers = await exits.enter_async_context(local_redis("cluster", tmp_path, settings=hostless))
    redis = await connect(servers.url)
    exits.push_async_callback(redis.close)
    received = {channel: [] for channel in CHANNELS}
    for channel, messages in received.items():
        redis.subscriptions.add(channel, messages.append)
    await eventually(lambda: all(messages == [None] for messages in received.values()))
    primary = servers.nodes[0]
    (replica,) = await servers.replicas_of(primary)
    affected = [name.decode() for name in await primary.do("PUBSUB", "SHARDCHANNELS")]
    assert len(affected) > 1

    if fault == "disconnected":
        await primary.do("CLIENT", "KILL", "TYPE", "pubsub")
    else:
        primary.popen.send_signal(signal.SIGKILL if fault == "dead" else signal.SIGSTOP)
        primary = replica
    await eventually(lambda: all(len(received[channel]) > 1 for channel in affected))
    await asyncio.gather(*(primary.do("SPUBLISH", channel, "moved") for channel in affected))
    await eventually(lambda: all(b"moved" in received[channel] for channel in affected))
