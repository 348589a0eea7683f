"""Whole matches, with the services as separate processes."""

import asyncio
import hashlib
import json

import pytest

from bura.v1 import game_pb2 as game
from bura.v1 import table_pb2
from bura.v1.table_pb2_grpc import TableServiceStub
from bura_rules.replay import replay
from bura_rules.variants import VARIANTS
from tests.chaos.leaks import leaks_in
from tests.support.playing import bearer, move_request, play_out, refused, seat_together, versions
from tests.support.waiting import eventually


@pytest.mark.parametrize("variant", VARIANTS)
@pytest.mark.redis_layout
async def test_people_play_a_match_across_replicas(services, guests, variant):
    clients = await guests(services, VARIANTS[variant].seats)
    tables = await seat_together(clients, variant)
    for table in tables:
        if table.view.legal_moves:
            await table.play(table.view.legal_moves[0])
    seen = await asyncio.gather(*(play_out(table, seed) for seed, table in enumerate(tables)))

    record = await clients[0].get_record(tables[0].id)
    replayed = replay(record)
    assert record["fair_deal"]["secret_hash"] == tables[0].info.secret_hash
    for client, table, updates in zip(clients, tables, seen, strict=True):
        assert list(table.view.score) == list(replayed.match.score)
        assert table.view.match_result.winning_side == replayed.match.winner
        assert versions(updates) == list(range(len(tables) + 2, table.view.position.version + 1))
        assert record["fair_deal"]["client_seeds"][table.seat] == table.client_seed.hex()
        assert leaks_in(updates, table.seat, replayed.record) == []

        async def counted(client=client):
            return [(s.played, s.won) for s in await client.standings() if s.played]

        assert await eventually(counted) == [(1, table.seat % 2 == replayed.match.winner)]


@pytest.mark.parametrize(
    ("variant", "level"),
    [("three-card", "strong"), ("five-card", "normal"), ("two-vs-two", "easy")],
)
async def test_a_person_plays_the_computer(services, guests, variant, level):
    (client,) = await guests(services, 1)
    table = await client.play_computer(variant, target=7, level=level)
    moves = [u.event.move_made for u in await play_out(table) if u.event.HasField("move_made")]

    assert (
        replay(await client.get_record(table.id)).match.winner
        == table.view.match_result.winning_side
    )
    origins = {made.origin for made in moves if made.move.seat}
    assert table_pb2.MOVE_ORIGIN_COMPUTER in origins
    assert table_pb2.MOVE_ORIGIN_PLAYER not in origins
    partners_answers = [
        m for m in moves if m.move.seat == 2 and m.move.verb in (game.VERB_ACCEPT, game.VERB_FOLD)
    ]
    assert partners_answers == []


async def test_a_whole_match_over_make_move_and_watch_table(services, guests, stub):
    clients = await guests(services, 2)
    tables = await seat_together(clients, "three-card", target=7)

    async def play(client, table, watching, moving):
        await table.close()
        request = table_pb2.WatchTableRequest(subscription={"table_id": table.id})
        async for response in watching.WatchTable(request, metadata=bearer(client)):
            update = response.update
            view = update.event.view if update.HasField("event") else update.snapshot.view
            if view.legal_moves:
                answer = await moving.MakeMove(
                    move_request(table, view=view), metadata=bearer(client)
                )
                assert answer.position.version == view.position.version + 1
            if view.HasField("match_result"):
                result = view.match_result
        return result

    one, other = (stub(TableServiceStub, replica) for replica in services.tables)
    results = await asyncio.gather(
        play(clients[0], tables[0], one, other), play(clients[1], tables[1], other, one)
    )
    assert results[0] == results[1]
    assert results[0].end == game.MATCH_END_SCORE


async def test_events_show_the_trick_the_draw_and_the_counted_piles(services, guests):
    (client,) = await guests(services, 1)
    table = await client.play_computer("five-card", raises=False, level="easy")
    updates = await play_out(table, until=lambda view: view.hand_result.end == game.HAND_END_POINTS)
    event = next(u.event for u in updates if u.event.move_made.draws)
    trick, draws = event.move_made.finished_trick, event.move_made.draws
    assert trick == event.view.tricks[-1]
    assert [draw.seat for draw in draws] == [trick.winning_seat, 1 - trick.winning_seat]
    own = next(draw for draw in draws if draw.seat == table.seat)
    assert own.count == len(own.cards) == len(trick.winning_cards)
    assert all(card in event.view.cards for card in own.cards)
    assert sum(len(pile.counted_cards) for pile in table.view.piles) == 36


async def test_the_secret_stays_hidden_until_the_end(services, guests):
    (client,) = await guests(services, 1)
    table = await client.play_computer()
    with refused("MATCH_NOT_OVER", "FAILED_PRECONDITION"):
        await client.get_record(table.id)
    updates = await play_out(table, until=lambda view: view.legal_moves)
    await table.resign()
    secret = (await client.get_record(table.id))["fair_deal"]["secret"]
    assert hashlib.sha256(bytes.fromhex(secret)).hexdigest() == table.info.secret_hash
    assert secret not in json.dumps(list(map(str, updates)))
