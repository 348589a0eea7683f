"""Chat, and spectators."""

import asyncio

import grpc
import pytest

from bura.v1 import table_pb2 as api
from bura.v1.table_pb2_grpc import TableServiceStub
from bura_rules.replay import replay
from tests.chaos.leaks import leaks_in
from tests.support.playing import (
    bearer,
    leader_first,
    plain_move,
    play_out,
    refused,
    seat_together,
    update_where,
    versions,
)


async def heard(table):
    chat = (await update_where(table, lambda update: update.HasField("chat"))).chat
    return chat.seat, chat.text


@pytest.mark.redis_layout
async def test_chat_reaches_every_seat_once_and_makes_no_move_stale(services, guests, stub):
    clients = await guests(services, 2)
    leader, client, other, _ = leader_first(await seat_together(clients), clients)
    request = api.SendChatRequest(table_id=leader.id, text="გამარჯობა", request_id="once")
    for process in services.tables:
        assert (
            await stub(TableServiceStub, process).SendChat(request, metadata=bearer(client))
        ).number == 1
    for table in (leader, other):
        assert await heard(table) == (leader.seat, "გამარჯობა")
    await leader.play(plain_move(leader.view))

    other.reconnect()
    await leader.say('\x1b[2J<b>[red]"hi"\\\r\n\u202ethere\x00')
    assert await heard(other) == (leader.seat, '[2J<b>[red]"hi"\\ there')


@pytest.mark.parametrize("text", ["", " \n\x07", "ა" * 301])
async def test_an_empty_or_long_message_is_refused(services, guests, text):
    (client,) = await guests(services, 1)
    with refused("INVALID_TEXT", "INVALID_ARGUMENT"):
        await (await client.play_computer()).say(text)


async def test_a_flood_is_slowed(services, guests):
    first, second = await seat_together(await guests(services, 2))
    await asyncio.gather(*(first.say("ა" * 300) for _ in range(5)))
    with refused("TOO_MANY_MESSAGES", "RESOURCE_EXHAUSTED"):
        await asyncio.gather(*(first.say("more") for _ in range(5)))
    await second.say("The other seat still may.")


@pytest.mark.redis_layout
async def test_a_muted_seat_is_not_heard_and_is_not_told(services, guests):
    listener, speaker = await seat_together(await guests(services, 2))
    await listener.mute(speaker.seat)
    await update_where(listener, lambda update: any(seat.muted for seat in update.presence.seats))
    await speaker.say("unheard")
    await listener.say("heard")
    assert await heard(listener) == (listener.seat, "heard")

    def is_last(update):
        assert not any(seat.muted for seat in update.presence.seats)
        return update.chat.text == "heard"

    await update_where(speaker, is_last)
    await listener.mute(speaker.seat, False)
    await speaker.say("again")
    assert await heard(listener) == (speaker.seat, "again")
    for seat in (listener.seat, 2):
        with refused("MALFORMED_REQUEST"):
            await listener.mute(seat)


async def test_a_stream_may_stay_for_the_chat_until_it_closes(deploy, guests, stub):
    services = await deploy(retry_window=3)
    (client,) = await guests(services, 1)
    table = await client.play_computer()
    request = api.WatchTableRequest(subscription={"table_id": table.id, "stay_for_chat": True})
    stream = stub(TableServiceStub, services.tables[0]).WatchTable(request, metadata=bearer(client))
    await stream.read()
    await table.resign()
    await table.say("good game")
    said = []
    while response := await stream.read():
        said += [response.update.chat.text] * response.update.HasField("chat")
    assert (said, await stream.code()) == (["good game"], grpc.StatusCode.OK)
    with refused("CHAT_CLOSED", "FAILED_PRECONDITION"):
        await table.say("too late")
    assert await services.redis.keys("*:chat") == []


async def test_a_spectator_sees_only_what_all_seats_know(services, guests):
    *players, spectator = await guests(services, 3)
    tables = await seat_together(players, "three-card")
    assert tables[0].id in [each.table.id async for each in spectator.public_tables(page_size=2)]
    watched = await spectator.watch(tables[0].id)
    await tables[0].say("between us")
    with refused("NOT_YOUR_TABLE", "PERMISSION_DENIED"):
        await watched.say("play the ace")
    with refused("NOT_YOUR_TABLE"):
        await watched.play("raise")

    leader = next(table for table in tables if table.view.legal_moves)
    await leader.play(plain_move(leader.view))
    seen, *_ = await asyncio.gather(play_out(watched), *map(play_out, tables))
    record = replay(await spectator.get_record(watched.id)).record
    assert versions(seen) == list(range(4, tables[0].view.position.version + 1))
    assert [leaks_in(seen, seat, record) for seat in range(2)] == [[], []]
    assert not any(update.HasField("chat") for update in seen)
