"""Resuming, presence, and losing connections and replicas."""

import asyncio

import grpc
import pytest
from grpc_health.v1.health_pb2 import HealthCheckRequest, HealthCheckResponse
from grpc_health.v1.health_pb2_grpc import HealthStub

from bura.v1 import table_pb2 as api
from bura.v1.table_pb2_grpc import TableServiceStub
from bura_rules.replay import replay
from tests.support.playing import (
    bearer,
    leader_first,
    plain_move,
    play_out,
    refused,
    seat_together,
    update_where,
    versions,
    view_where,
)
from tests.support.proxy import Proxy
from tests.support.waiting import eventually


def watch(service, client, table, **subscription):
    request = api.WatchTableRequest(subscription={"table_id": table.id, **subscription})
    return service.WatchTable(request, metadata=bearer(client))


@pytest.mark.redis_layout
async def test_a_stream_resumes_after_its_position_and_resets_from_an_unknown_one(
    services, guests, stub
):
    (client,) = await guests(services, 1)
    table = await client.play_computer(target=7, level="easy")
    events = [update.event for update in await play_out(table) if update.HasField("event")]
    service = stub(TableServiceStub, services.tables[1])

    resumed = [
        r.update async for r in watch(service, client, table, resume_from=events[2].view.position)
    ]
    assert [update.event for update in resumed if update.HasField("event")] == events[3:]

    first = await watch(service, client, table, resume_from={"version": 3, "tag": "lost"}).read()
    assert first.update.snapshot.reset
    assert first.update.snapshot.view == events[-1].view


async def test_the_client_sees_each_event_once_through_cut_connections(services, guests):
    async with Proxy(services.tables[0].port) as proxy:
        (client,) = await guests(services, 1, table_server=proxy.address)
        table = await client.play_computer("five-card", target=7, level="easy")

        def cut_now_and_then(view):
            if view.position.version % 29 == 3:
                proxy.cut()

        seen = await play_out(table, until=cut_now_and_then)
    assert table.reconnections
    assert versions(seen) == list(range(1, table.view.position.version + 1))


async def test_a_move_whose_answer_is_lost_is_made_once_and_a_silent_stream_is_replaced(
    services, guests
):
    async with Proxy(services.tables[0].port) as proxy:
        clients = await guests(services, 2, table_server=proxy.address)
        table, client, other, _ = leader_first(await seat_together(clients), clients)
        proxy.silence(only_answers=True)
        position = await table.play("raise")
        assert (await view_where(other, lambda view: view.legal_moves)).position == position
        assert other.reconnections
        await table.resign()
        assert (await client.get_record(table.id))["hands"][0]["moves"] == [f"{table.seat} raise"]


async def test_a_stream_that_takes_longer_to_connect_than_a_call_may_still_subscribes(
    deploy, guests, stub, monkeypatch
):
    services = await deploy()
    (client,) = await guests(services, 1)
    table = await client.play_computer()
    (late,) = await guests(services, 1, own_connection=True)
    await late.sign_in_with_token(client.credentials.refresh_token)
    monkeypatch.setattr("bura_client.table.CALL_SECONDS", 0.05)
    services.tables[0].pause()
    joining = asyncio.create_task(late.join(table.id))
    with pytest.raises(grpc.RpcError, match="DEADLINE_EXCEEDED"):
        await stub(HealthStub, services.tables[0]).Check(HealthCheckRequest(), timeout=0.5)
    services.tables[0].resume()
    assert (await joining).reconnections == 0


async def test_a_quiet_stream_carries_heartbeats(services, guests, stub):
    clients = await guests(services, 2)
    table, _ = await seat_together(clients)
    kinds = []
    async for response in watch(stub(TableServiceStub, services.tables[0]), clients[0], table):
        kinds.append(response.update.WhichOneof("kind"))
        if "heartbeat" in kinds:
            break
    assert kinds == ["snapshot", "presence", "heartbeat"]


@pytest.mark.redis_layout
async def test_presence_changes_and_makes_no_move_stale(services, guests):
    clients = await guests(services, 2)
    table, _, other, others_client = leader_first(await seat_together(clients), clients)

    def says(connected):
        return lambda u: u.presence.seats and u.presence.seats[other.seat].connected == connected

    await other.close()
    await update_where(table, says(connected=False))
    await others_client.join(table.id)
    await update_where(table, says(connected=True))
    assert (await table.play("raise")).version == table.view.position.version + 1


async def test_two_devices_share_a_seat(services, guests, exits):
    (phone,) = await guests(services, 1)
    laptop = await exits.enter_async_context(services.connect(replica=1))
    await laptop.sign_in_with_token(phone.credentials.refresh_token)
    on_phone = await phone.play_computer(target=7, level="easy")
    on_laptop = await laptop.join(on_phone.id)
    await asyncio.gather(play_out(on_phone, seed=1), play_out(on_laptop, seed=2))
    assert on_phone.view == on_laptop.view
    assert replay(await phone.get_record(on_phone.id)).match.is_over


async def test_a_reader_that_stops_is_cut_off_and_delays_nobody(services, guests, stub):
    clients = await guests(services, 2, replica=0)
    tables = await seat_together(clients, raises=False)
    small_window = [("grpc.http2.bdp_probe", 0), ("grpc.http2.lookahead_bytes", 1024)]
    async with grpc.aio.insecure_channel(services.tables[0].address, small_window) as channel:
        stalled = watch(TableServiceStub(channel), clients[0], tables[0])
        position = (await stalled.read()).update.snapshot.view.position
        for table in tables:
            if table.view.legal_moves:
                await table.play(plain_move(table.view))
        await asyncio.gather(*map(play_out, tables))
        with refused("READER_TOO_SLOW", "RESOURCE_EXHAUSTED"):
            while response := await stalled.read():
                position = (
                    response.update.event.view.position
                    if response.update.HasField("event")
                    else position
                )
    service = stub(TableServiceStub, services.tables[1])
    rest = [r.update async for r in watch(service, clients[0], tables[0], resume_from=position)]
    assert versions(rest) == list(range(position.version + 1, tables[0].view.position.version + 1))


async def test_players_notice_no_error_when_replicas_drain_or_die(deploy, guests, stub):
    services = await deploy(tables=2, drain_delay=0.5)
    clients = await guests(services, 6, replica=None)
    tables = [
        await client.play_computer("five-card", raises=False, pace=0.02) for client in clients
    ]
    playing = asyncio.gather(*map(play_out, tables))

    health = stub(HealthStub, services.tables[0]).Watch(HealthCheckRequest())
    assert (await health.read()).status == HealthCheckResponse.SERVING
    stopping = asyncio.create_task(services.tables[0].stop())
    assert (await health.read()).status == HealthCheckResponse.NOT_SERVING
    health.cancel()
    assert await stopping == 0
    await eventually(lambda: all(table.is_connected or table.follower.done() for table in tables))
    services.tables[1].kill()
    await services.tables[0].start()

    for table, seen in zip(tables, await playing, strict=True):
        assert versions(seen) == list(range(1, table.view.position.version + 1))
        assert table.view.HasField("match_result")
    assert any(table.reconnections for table in tables)
