"""The last release refuses a house table or never sees it, and goes on with its own work."""

import asyncio

import grpc
import pytest

from bura.v1 import game_pb2 as game
from bura.v1 import table_pb2_grpc
from tests.support.lobby import rules, seating_from
from tests.support.playing import (
    bearer,
    move_request,
    play_out,
    played,
    refused,
    server_moves,
    view_where,
)
from tests.support.waiting import eventually

MOLODKA, TO_3 = rules(target=11, molodka=True), rules(target=3)
both_kinds = pytest.mark.parametrize("asked", [MOLODKA, TO_3], ids=["molodka", "to 3"])


async def opened(lobby, count=1):
    async def has_that_many():
        return len(await lobby.live_tables()) == count

    await eventually(has_that_many)
    return await lobby.live_tables()


async def test_it_is_not_opened_until_a_new_replica_is_reached(rollout, redis):
    old, new = rollout.old, rollout.new
    await rollout.start(old.table, old.matchmaker, new.matchmaker)
    host, *others = [await rollout.player(new.matchmaker, new.table) for _ in range(3)]
    lobby = rollout.lobby(new.matchmaker, host)
    for asked in [MOLODKA, TO_3] * 15:  # More than the backlog at which a queue stops pairing.
        with refused("TABLES_UNAVAILABLE"):
            await lobby.play_computer(asked)
    assert not await redis.keys("*:log")

    for matchmaker in (old.matchmaker, new.matchmaker):
        clock = game.Clock(turn_ms=matchmaker.port + 100_000)
        searches = [rollout.lobby(matchmaker, each).search(rules(), clock=clock) for each in others]
        first, second = await asyncio.gather(*map(seating_from, searches))
        assert first.table_id == second.table_id
    assert len(await redis.keys("*:log")) == 2

    await rollout.start(new.table)
    for seating in await opened(lobby, 30):
        table = await host.join(seating.table_id)
        assert table.view.rules == seating.rules
        assert seating.rules in (MOLODKA, TO_3)
        await table.close()
    for _ in range(4):  # One that reaches the old replica first goes on to the next.
        assert (await lobby.play_computer(TO_3, request_id="again")).rules == TO_3


async def test_an_old_matchmakers_sweep_opens_only_the_standard_booking(rollout, redis):
    old, new = rollout.old, rollout.new
    await rollout.start(new.matchmaker)
    client = await rollout.player(new.matchmaker, new.table)
    for asked in (MOLODKA, TO_3, rules()):
        with refused("TABLES_UNAVAILABLE"):
            await rollout.lobby(new.matchmaker, client).play_computer(asked)
    new.matchmaker.kill()
    await rollout.start(old.matchmaker, new.table)
    [seating] = await opened(rollout.lobby(old.matchmaker, client))
    assert seating.rules == rules(target=11)
    assert len(await redis.keys("*:log")) == 1

    await rollout.start(new.matchmaker)
    await opened(rollout.lobby(new.matchmaker, client), 3)


@both_kinds
async def test_an_old_replica_neither_serves_nor_sweeps_it(asked, rollout, stub):
    old, new = rollout.old, rollout.new
    await rollout.start(old.table, new.table, new.matchmaker)
    client = await rollout.player(new.matchmaker, new.table)
    lobby, clock = rollout.lobby(new.matchmaker, client), game.Clock(turn_ms=1000)

    async def book():
        return await lobby.play_computer(asked, clock=clock, request_id="one")

    seating = await eventually(book, ignoring=grpc.RpcError)
    table = await client.join(seating.table_id)
    await view_where(table, lambda view: view.legal_moves)
    new.table.pause()  # So that only the old replica is there when the turn runs out.
    with refused("INTERNAL"):
        await stub(table_pb2_grpc.TableServiceStub, old.table).MakeMove(
            move_request(table), metadata=bearer(client)
        )
    at_old = await rollout.player(new.matchmaker, old.table, client)
    with refused("INTERNAL"):
        await at_old.join(table.id)
    assert "stored in format 2" in old.table.output
    standard = await at_old.play_computer(clock=(1, 0), raises=False)
    await view_where(standard, lambda view: view.HasField("match_result"))

    new.table.resume()
    await view_where(table, lambda view: view.HasField("match_result"))
    assert table.view.rules == asked


@both_kinds
async def test_an_old_matchmaker_never_takes_it_for_a_standard_one(asked, rollout, redis):
    old, new = rollout.old, rollout.new
    await rollout.start(old.matchmaker, new.matchmaker, new.table)
    clients = [await rollout.player(new.matchmaker, new.table) for _ in range(3)]
    host = rollout.lobby(new.matchmaker, clients[0])
    at_old = [rollout.lobby(old.matchmaker, client) for client in clients]

    search = host.search(asked)
    assert (await search.read()).HasField("waiting")
    alone = at_old[1].search(rules())
    assert (await alone.read()).waiting.players_waiting == 1
    standard = await seating_from(at_old[2].search(rules()))
    assert standard.table_id == (await seating_from(alone)).table_id
    search.cancel()

    code = (await host.invite(asked, public=True)).code
    with refused("INTERNAL"):
        await at_old[1].join(code)
    seating = (await rollout.lobby(new.matchmaker, clients[1]).join(code)).seating
    assert seating.rules == asked

    later = [(await at_old[2].play_computer(rules(), public=True)).table_id for _ in range(2)]
    assert await at_old[0].public_table_ids(1) == [*later[::-1], standard.table_id]
    assert await host.public_table_ids(1) == [*later[::-1], seating.table_id, standard.table_id]
    assert not await at_old[0].live_tables()

    new.matchmaker.kill()
    tables = [await client.join(seating.table_id) for client in clients[:2]]
    await asyncio.gather(*map(play_out, tables))
    with refused("TABLES_UNAVAILABLE"):
        await at_old[0].open_rematch(seating.table_id)
    assert await redis.keys("*:house-outbox")

    await rollout.start(new.matchmaker)
    await opened(host, 0)
    assert await played(clients[0]) == 1
    assert (await host.open_rematch(seating.table_id)).options.rules == asked
    with refused("TABLES_UNAVAILABLE"):
        await at_old[1].open_rematch(seating.table_id)


async def test_a_retry_that_reaches_an_old_matchmaker_leaves_the_house_table_alone(rollout):
    old, new = rollout.old, rollout.new
    await rollout.start(old.matchmaker, new.matchmaker, new.table)
    client = await rollout.player(new.matchmaker, new.table)
    seatings = [
        await rollout.lobby(each.matchmaker, client).play_computer(MOLODKA, request_id="same")
        for each in (old, new)
    ]
    assert [seating.rules.molodka for seating in seatings] == [False, True]
    for seating in seatings:
        assert (await client.join(seating.table_id)).view.rules == seating.rules


async def test_an_old_coach_moves_only_at_a_standard_table(rollout):
    new = rollout.new
    await rollout.start(rollout.old.coach, new.matchmaker, new.table)
    client = await rollout.player(new.matchmaker, new.table)

    async def moves_from_the_coach(asked):
        seating = await rollout.lobby(new.matchmaker, client).play_computer(asked)
        await play_out(await client.join(seating.table_id))
        record = await client.get_record(seating.table_id)
        moves = [move for hand in record["hands"] for move in hand["moves"] if move[0] == "1"]
        return len(moves) - len(server_moves(record, "fallback"))

    await eventually(lambda: moves_from_the_coach(rules(target=7)))
    for asked in (MOLODKA, TO_3, rules("three-card", deck=36), rules(throws="THROWS_CLOSED")):
        assert await moves_from_the_coach(asked) == 0
    assert await moves_from_the_coach(rules(target=7))
