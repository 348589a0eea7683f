"""What the server does by itself. domain/ has the finer points, on a clock that tests set."""

import asyncio

import pytest

from bura.v1 import game_pb2 as game
from bura.v1 import matchmaker_pb2, table_pb2
from bura.v1.matchmaker_pb2_grpc import MatchmakerServiceStub
from bura.v1.table_pb2_grpc import TableServiceStub
from bura_client import StaleMove, Unavailable
from bura_rules.replay import replay
from bura_table.storage.keys import table_keys
from tests.support.playing import (
    bearer,
    leader_first,
    plain_move,
    play_out,
    refused,
    seat_together,
    update_where,
    view_where,
)
from tests.support.stored_keys import on_key
from tests.support.waiting import eventually


@pytest.mark.redis_layout
async def test_the_server_moves_for_a_silent_player_who_then_forfeits(services, guests):
    (client,) = await guests(services, 1)
    table = await client.play_computer("five-card", clock=(1, 0.2), level="easy")
    first = await view_where(table, lambda view: view.legal_moves)
    assert first.time_left.turn_ms <= 1000
    assert first.time_left.reserve_ms[0] <= 200
    await update_where(table, lambda u: u.event.move_made.origin == table_pb2.MOVE_ORIGIN_TIMEOUT)
    with pytest.raises(StaleMove):
        await table.play(plain_move(first), first)
    await view_where(table, lambda view: view.HasField("match_result"))

    assert table.view.match_result == game.MatchResult(
        end=game.MATCH_END_FORFEITED, winning_side=1, stopped_by=0
    )
    record = await client.get_record(table.id)
    made = [move["by"] for hand in record["hands"] for move in hand.get("server_moves", [])]
    assert made.count("timeout") == 2
    assert record["stopped"] == {"reason": "forfeited", "seat": 0}
    assert replay(record).as_json()["winner"] == 1


async def test_the_computer_stands_in_until_the_player_is_back(services, guests):
    clients = await guests(services, 4)
    away, *others = await seat_together(clients, "two-vs-two", clock=(1.5, 0), raises=False)
    for table in others:
        if table.view.legal_moves:
            await table.play(plain_move(table.view))
    playing = asyncio.gather(*map(play_out, others))

    await update_where(away, lambda u: u.presence.seats and u.presence.seats[away.seat].stand_in)
    await update_where(away, lambda u: u.event.move_made.origin == table_pb2.MOVE_ORIGIN_STAND_IN)
    await away.reclaim_seat()
    await update_where(
        away, lambda u: u.presence.seats and not u.presence.seats[away.seat].stand_in
    )
    await away.resign()
    await playing
    record = await clients[0].get_record(away.id)
    assert {m["by"] for hand in record["hands"] for m in hand.get("server_moves", [])} >= {
        "timeout",
        "stand-in",
    }


async def test_resigning_is_safe_to_repeat(services, guests):
    table, other = await seat_together(await guests(services, 2))
    result = game.MatchResult(
        end=game.MATCH_END_RESIGNED, winning_side=other.seat, stopped_by=table.seat
    )
    assert await table.resign() == await table.resign() == result
    assert (
        await view_where(other, lambda view: view.HasField("match_result"))
    ).match_result == result
    with refused("MATCH_OVER"):
        await other.resign()


async def test_unstarted_and_idle_tables_end_and_all_their_keys_expire(deploy, guests, stub):
    services = await deploy(presence_seconds=1, start_timeout=2, idle_timeout=1, retry_window=2)
    (client,) = await guests(services, 1)
    request = matchmaker_pb2.PlayComputerRequest(rules={"variant": game.VARIANT_FIVE_CARD})
    matchmaker = stub(MatchmakerServiceStub, services.matchmakers[0])
    unstarted = (await matchmaker.PlayComputer(request, metadata=bearer(client))).seating.table_id
    idle = await client.play_computer("five-card")

    await view_where(idle, lambda view: view.HasField("match_result"))
    assert idle.view.match_result.end == game.MATCH_END_ABANDONED
    record = await eventually(lambda: client.get_record(unstarted), ignoring=Exception)
    assert replay(record).as_json()["stopped"] == {"reason": "aborted", "seat": None}

    async def is_all_gone():
        keys = await services.redis.keys("bura:{tables-*")
        left = {key for key in keys if not key.endswith(":clock")}
        return left == tombstones and not await client.live_tables()

    tombstones = {table_keys(each).archive for each in (unstarted, idle.id)}
    await eventually(is_all_gone)
    assert all([await on_key(services.redis, "TTL", key) > 0 for key in tombstones])
    assert sum(standing.played for standing in await client.standings()) == 1

    async def has_only_its_state():
        return set(await services.redis.keys("bura:{pairing}*")) <= {
            "bura:{pairing}:state",
            "bura:{pairing}:feed",
        }

    await eventually(has_only_its_state)


async def test_a_finished_log_becomes_an_archive_that_still_resumes(deploy, guests, stub):
    services = await deploy(retry_window=0.1)
    (client,) = await guests(services, 1)
    table = await client.play_computer(target=7)
    events = [update.event for update in await play_out(table) if update.HasField("event")]
    record = await client.get_record(table.id)

    async def is_archived():
        return [key.rpartition(":")[2] for key in await services.redis.keys(f"*:{table.id}:*")] == [
            "archive"
        ]

    await eventually(is_archived)
    assert await client.get_record(table.id) == record
    request = table_pb2.WatchTableRequest(
        subscription={"table_id": table.id, "resume_from": events[0].view.position}
    )
    stream = stub(TableServiceStub, services.tables[0]).WatchTable(request, metadata=bearer(client))
    assert [r.update.event async for r in stream if r.update.HasField("event")] == events[1:]


async def test_an_outage_is_charged_to_nobody(deploy, guests):
    services = await deploy()
    clients = await guests(services, 2)
    table, client, *_ = leader_first(await seat_together(clients, clock=(5, 0)), clients)
    services.tables[0].kill()
    await asyncio.sleep(6)  # The outage itself: longer than the whole turn.
    await services.tables[0].start()
    again = await client.join(table.id)
    assert again.view.position == table.view.position
    await again.play("raise")


@pytest.mark.parametrize("trouble", ["gone", "slow"])
async def test_without_the_coach_computers_play_on_and_advice_says_so(deploy, guests, trouble):
    services = await deploy(coaches=trouble == "slow")
    for coach in services.coaches:
        coach.pause()
    (client,) = await guests(services, 1)
    table = await client.play_computer("five-card")
    updates = await play_out(
        table, until=lambda view: view.position.version > 7 and view.legal_moves
    )
    made = [u.event.move_made for u in updates if u.event.move_made.move.seat == 1]
    assert {each.origin for each in made} == {table_pb2.MOVE_ORIGIN_FALLBACK}
    with pytest.raises(Unavailable, match="coach is unavailable"):
        await client.advise(table.view, timeout=0.5)
