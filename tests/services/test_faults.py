"""One caller's or one table's trouble stays their own, and is not silent."""

import asyncio
import sqlite3
import time
from contextlib import closing

import grpc
import pytest

from bura.v1 import account_pb2
from bura.v1.account_pb2_grpc import AccountServiceStub
from bura.v1.table_pb2_grpc import TableServiceStub
from bura_table.live.heartbeat import HEARTBEAT_SECONDS
from bura_table.storage.keys import table_keys
from tests.support.deployment import deployed
from tests.support.playing import (
    bearer,
    leader_first,
    move_request,
    plain_move,
    refused,
    seat_together,
    verb,
    view_where,
)
from tests.support.redis_servers import local_redis
from tests.support.waiting import eventually


@pytest.fixture(scope="module")
async def services(tmp_path_factory):
    """On a Redis that these tests may pause and write to."""
    folder = tmp_path_factory.mktemp("services")
    async with (
        local_redis("single", folder) as redis,
        deployed(folder, redis, coaches=0, tables=2) as deployment,
    ):
        yield deployment


async def hears_of_a_move(table):
    """By notification. A heartbeat would bring it too, but later."""
    async with asyncio.timeout(HEARTBEAT_SECONDS / 2):
        await view_where(table, lambda view: view.trick.plays)


async def test_a_move_whose_call_is_cancelled_in_mid_write_reaches_the_table(
    services, guests, stub
):
    clients = await guests(services, 2, replica=0)
    leader, client, other, _ = leader_first(await seat_together(clients), clients)
    make_move = stub(TableServiceStub, services.tables[0]).MakeMove
    # This waits until the replica has read the feed. Until then, a call starts by reading Redis.
    await leader.report(other.seat)

    await services.redis.nodes[0].do("CLIENT", "PAUSE", 1200, "WRITE")
    with pytest.raises(grpc.aio.AioRpcError, match="DEADLINE_EXCEEDED"):
        await make_move(move_request(leader), metadata=bearer(client), timeout=0.5)
    await hears_of_a_move(other)


async def test_a_notification_that_cannot_be_read_deafens_nobody(services, guests):
    clients = await guests(services, 2)
    leader, _, other, _ = leader_first(await seat_together(clients), clients)
    channel, redis = table_keys(leader.id).channel, services.redis.nodes[0]

    async def both_listen():
        return (await redis.do("PUBSUB", "SHARDNUMSUB", channel))[1] == 2

    await eventually(both_listen)
    await redis.do("SPUBLISH", channel, "P")
    await eventually(lambda: len(services.failures_logged) == 2)
    await leader.play(plain_move(leader.view))
    await hears_of_a_move(other)
    for process in services.tables:
        process.log.write_text("")


async def test_a_refused_move_and_a_missing_coach_are_logged(deploy, guests):
    services = await deploy(coach_address="a.invalid:1")
    (client,) = await guests(services, 1)
    table = await client.play_computer("five-card", pace=0)
    await view_where(table, lambda view: view.legal_moves)
    with refused("NO_CALL"):
        await table.play(verb("fold"))
    await table.play(verb("raise"))
    told = ("move refused", "moving without the coach")
    await eventually(lambda: all(words in services.tables[0].output for words in told))


async def test_right_passwords_that_time_out_do_not_count_as_wrong(services, guests, stub):
    (client,) = await guests(services, 1)
    await client.register("Nino", "a long password")
    sign_in = stub(AccountServiceStub, services.players[0]).SignIn
    request = account_pb2.SignInRequest(name="Nino", password="a long password")
    for _ in range(8):
        calls = [sign_in(request, timeout=0.03) for _ in range(5)]
        await asyncio.gather(*calls, return_exceptions=True)
    await eventually(lambda: sign_in(request), seconds=10, ignoring=grpc.aio.AioRpcError)


async def test_limits_charged_before_the_clock_stepped_back_block_nobody(services, guests):
    clients = await guests(services, 2)
    table, _ = await seat_together(clients)
    redis, hours_ahead = services.redis.nodes[0], int((time.time() + 5 * 3600) * 1000)
    with closing(sqlite3.connect(services.players[0].log.parent / "bura.sqlite")) as sql, sql:
        assert sql.execute("UPDATE throttles SET full_ms = ?", [hours_ahead]).rowcount
    await redis.do("HSET", table_keys(table.id).chat, f"paid:{table.seat}", hours_ahead)
    async with asyncio.timeout(30):
        await guests(services, 1)
        await table.say("hello")
