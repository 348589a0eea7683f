"""The ways in which an acknowledged move could be lost. Run on both Redis 7.0 and 8."""

import asyncio
import random
import signal

import pytest
from grpc_health.v1.health_pb2 import HealthCheckRequest, HealthCheckResponse
from grpc_health.v1.health_pb2_grpc import HealthStub

from bura.v1 import table_pb2
from bura.v1.table_pb2_grpc import TableServiceStub
from bura_client import StaleMove
from bura_table.domain.state import fold
from tests.chaos.checker import Findings
from tests.chaos.log_copies import stored_logs
from tests.support.bots import Bot, Habits
from tests.support.playing import (
    bearer,
    leader_first,
    move_request,
    play_out,
    refused,
    seat_together,
    update_where,
    verb,
    view_where,
)
from tests.support.redis_servers import DURABLE
from tests.support.waiting import eventually

pytestmark = pytest.mark.failover

replicated = pytest.mark.parametrize("layout", ["sentinel", "cluster"])


async def primary_of(redis, table):
    (primary,) = [
        node for node in await redis.primaries() if await node.do("KEYS", f"*{table.id}:log")
    ]
    return primary


async def dealt(services, guests):
    clients = await guests(services, 2)
    return leader_first(await seat_together(clients), clients)


@replicated
async def test_neither_a_move_nor_its_repeat_is_acknowledged_before_the_replicas_have_it(
    deploy, guests, stub, layout
):
    services = await deploy(layout, tables=2)
    table, client, other, _ = await dealt(services, guests)
    replica = (await services.redis.replicas_of(await primary_of(services.redis, table)))[0]
    first, second = (stub(TableServiceStub, each) for each in services.tables)
    request = move_request(table, verb("raise"))

    replica.pause()
    with refused("STORAGE_UNAVAILABLE", "UNAVAILABLE"):
        await first.MakeMove(request, metadata=bearer(client))
    await view_where(
        other, lambda view: view.legal_moves
    )  # The primary has it, so the repeat adds nothing.
    with refused("STORAGE_UNAVAILABLE"):
        await second.MakeMove(request, metadata=bearer(client))
    replica.resume()
    assert await table.play("raise", request_id=request.request_id) == other.view.position


async def test_a_result_is_not_delivered_before_the_replicas_have_it(deploy, guests, stub):
    services = await deploy("sentinel")
    table, client, _other, _ = await dealt(services, guests)
    services.matchmakers[0].settings["redis_wait_replicas"] = (
        0  # Or it would hold the result back itself.
    )
    await services.matchmakers[0].stop()
    await services.matchmakers[0].start()
    replica = (await services.redis.replicas_of(await primary_of(services.redis, table)))[0]
    service = stub(TableServiceStub, services.tables[0])

    replica.pause()
    for _ in range(3):  # Each takes as long as several sweeps.
        with refused("STORAGE_UNAVAILABLE"):
            await service.Resign(
                table_pb2.ResignRequest(table_id=table.id), metadata=bearer(client)
            )
    assert not any(standing.played for standing in await client.standings())
    replica.resume()

    async def played():
        return sum(standing.played for standing in await client.standings())

    assert await eventually(played) == 1


async def crowd_survives(services, guests, harm):
    bots = [
        Bot(
            client,
            lambda client: client.play_computer("five-card", target=7),
            Habits(think=0.01),
            random.Random(n),
        )
        for n, client in enumerate(await guests(services, 6))
    ]
    playing = asyncio.gather(*(bot.run() for bot in bots))
    await eventually(lambda: all(bot.sittings and bot.sittings[0].attempts for bot in bots))
    await harm()
    await services.redis.settled()
    for bot in bots:
        bot.leave()
    await playing
    findings, logs = Findings(), await stored_logs(services.redis)
    for sitting in (sitting for bot in bots for sitting in bot.sittings):
        findings.check_table(
            sitting.table_id, list(fold(logs.get(sitting.table_id, []))), [sitting]
        )
    assert findings.counts["acknowledged"]
    return findings


@replicated
async def test_waiting_for_every_replica_loses_nothing_in_a_forced_failover(deploy, guests, layout):
    services = await deploy(layout, tables=2)
    findings = await crowd_survives(
        services, guests, lambda: services.redis.fail_over(random.Random(1))
    )
    assert findings.is_clean, findings.faults


@pytest.mark.parametrize("layout", ["single", "sentinel", "cluster"])
async def test_a_primary_that_syncs_its_log_restarts_with_every_move(deploy, guests, layout):
    services = await deploy(layout, DURABLE, tls=True)

    async def restart():
        primary = (await services.redis.primaries())[0]
        primary.kill()
        await primary.start()

    findings = await crowd_survives(services, guests, restart)
    assert findings.is_clean, findings.faults


async def test_waiting_for_one_of_two_replicas_can_lose_a_move_and_then_says_so(deploy, guests):
    """The replica that is promoted was cut off, so the other's acknowledgement was moot."""
    services = await deploy("sentinel", redis_wait_replicas=1)
    table, *_ = await dealt(services, guests)
    before, primary = table.view, await primary_of(services.redis, table)
    lagging, current = await services.redis.replicas_of(primary)
    await eventually(lambda: _has_same_log(primary, lagging, table))
    await current.do("CONFIG", "SET", "replica-priority", 0)
    await eventually(lambda: _knows_of_priority_0(services.redis.sentinels[0]))
    await lagging.do("CONFIG", "SET", "masterauth", "wrong")
    await lagging.do("CLIENT", "KILL", "TYPE", "master")
    await table.play("raise")
    await services.redis.fail_over(None)

    reset = await update_where(table, lambda update: update.snapshot.reset)
    assert reset.snapshot.view.position == before.position


async def _knows_of_priority_0(sentinel):
    """It chooses by the last INFO that it read, which can be ten seconds old."""
    async with sentinel.client() as client:
        return any(each["slave-priority"] == 0 for each in await client.sentinel_slaves("bura"))


async def _has_same_log(one, other, table):
    (key,) = await one.do("KEYS", f"*{table.id}:log")
    return await one.do("LRANGE", key, 0, -1) == await other.do("LRANGE", key, 0, -1)


async def test_after_a_rollback_no_move_is_judged_against_the_lost_history(deploy, guests):
    """A primary that keeps only snapshots restarts in the past, as its replicas then would."""
    services = await deploy("single", tables=2)
    table, _client, other, _ = await dealt(services, guests)
    (redis,) = services.redis.nodes
    await redis.do("SAVE")
    # Two different leads: the same move at the same time on the clock would be the same history.
    first, second, *_ = [move for move in table.view.legal_moves if len(move.cards) == 1]
    await table.play(first)
    lost = await view_where(other, lambda view: view.legal_moves)
    await other.close()  # Its replica now keeps the lost history, and is notified of nothing.
    redis.kill()
    await redis.start()

    await update_where(table, lambda update: update.snapshot.reset)
    assert (await table.play(second)).version == lost.position.version
    with pytest.raises(StaleMove):
        await other.play("raise", lost)  # Legal in both histories.


@pytest.mark.parametrize("how", [signal.SIGKILL, signal.SIGSTOP], ids=["dead", "hung"])
async def test_without_redis_calls_fail_and_readiness_but_not_liveness_and_all_recovers(
    deploy, guests, stub, how
):
    services = await deploy("single", DURABLE)
    (client,) = await guests(services, 1)
    table = await client.play_computer(target=7)
    view = await view_where(table, lambda view: view.legal_moves)
    (redis,) = services.redis.nodes

    async def all_say(name, status, processes=services.tables + services.matchmakers):
        checks = [
            stub(HealthStub, each).Check(HealthCheckRequest(service=name)) for each in processes
        ]
        return all(answer.status == status for answer in await asyncio.gather(*checks))

    redis.popen.send_signal(how)
    await eventually(lambda: all_say("", HealthCheckResponse.NOT_SERVING))
    assert await all_say("liveness", HealthCheckResponse.SERVING)
    assert await all_say("", HealthCheckResponse.SERVING, services.players)  # It needs no Redis.
    with refused("STORAGE_UNAVAILABLE", "UNAVAILABLE"):
        await stub(TableServiceStub, services.tables[0]).MakeMove(
            move_request(table), metadata=bearer(client)
        )
    redis.kill()
    await redis.start()
    await eventually(lambda: all_say("", HealthCheckResponse.SERVING))
    await table.play(view.legal_moves[0])
    await play_out(table)
    assert table.view.HasField("match_result")
