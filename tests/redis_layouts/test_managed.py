"""A Redis behind one address, which its provider repoints to fail over."""

import pytest
from grpc_health.v1 import health_pb2, health_pb2_grpc

from bura_cli.hosting.children import free_port
from tests.support.deployment import deployed
from tests.support.managed_redis import managed_redis
from tests.support.playing import seat_together, view_where
from tests.support.proxy import Proxy
from tests.support.waiting import eventually

pytestmark = pytest.mark.failover


@pytest.mark.parametrize("is_cut_off", [False, True], ids=["replicating", "cut off"])
async def test_play_follows_the_address_and_nothing_is_ready_on_a_replica(
    exits, guests, stub, tmp_path, is_cut_off
):
    redis = await exits.enter_async_context(managed_redis(tmp_path / "redis", replicas=1))
    old, new = redis.nodes
    address = await exits.enter_async_context(Proxy(old.port))
    url = redis.url.replace(old.address, address.address)
    services = await exits.enter_async_context(
        deployed(tmp_path, redis, tables=2, coaches=0, redis_url=url)
    )
    tables = await seat_together(await guests(services, 2))
    on_redis = services.tables + services.matchmakers
    checks = [stub(health_pb2_grpc.HealthStub, each).Check for each in on_redis]

    async def all_are(status):
        answers = [await check(health_pb2.HealthCheckRequest()) for check in checks]
        return {answer.ServingStatus.Name(answer.status) for answer in answers} == {status}

    await eventually(lambda: all(table.view.hand_number for table in tables))
    await new.do("REPLICAOF", "NO", "ONE")
    await old.do("REPLICAOF", "127.0.0.1", free_port() if is_cut_off else new.port)
    await eventually(lambda: all_are("NOT_SERVING"))
    await redis.add_replica_of(new)
    address.repoint(new.port)
    await eventually(lambda: all_are("SERVING"))

    mover, other = sorted(tables, key=lambda table: not table.view.legal_moves)
    await mover.play(mover.view.legal_moves[0])
    await view_where(other, lambda view: view.legal_moves)

    async def subscribers_have_moved():
        channels = [await node.do("PUBSUB", "SHARDCHANNELS") for node in (old, new)]
        return not channels[0] and channels[1]

    await eventually(subscribers_have_moved)
