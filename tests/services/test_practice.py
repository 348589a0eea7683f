"""Practice tables: starting from a record, and taking a move back."""

import ast
import json
import re

import grpc
import pytest

from bura.v1 import game_pb2 as game
from bura.v1 import matchmaker_pb2, matchmaker_pb2_grpc, table_pb2
from bura_client import move_text
from bura_rules.replay import BadRecord, replay
from bura_rules.view import view_of
from bura_wire.views import view_to_proto
from tests.support.games import read_cases
from tests.support.playing import (
    bearer,
    plain_move,
    play_out,
    played,
    refused,
    seat_together,
    view_where,
)
from tests.support.practising import MALYUTKA, as_played, history_of, is_own_turn, own_turns
from tests.support.processes import ROOT
from tests.support.waiting import eventually

pytestmark = pytest.mark.extended

WHOLE_MATCH = next(
    case["record"] | {"sukhoi": False}  # At a target of 7 a table drops it.
    for case in read_cases("rules.jsonl")
    if case["name"] == "a whole five-card match"
)


async def into_hand(table, number):
    """Returns the last view that a move was chosen from before that hand."""
    views = await own_turns(table, 0)
    while views[-1].hand_number < number:
        views = await own_turns(table, 1)
    return views[0]


async def test_a_bots_author_provokes_a_malyutka_and_it_counts_for_nothing(services, guests):
    client, stranger = await guests(services, 2)
    table = await client.play_from(MALYUTKA, seat=1, level="easy")
    assert table.info.practice == table_pb2.Practice(set_hands=1, set_moves=1)
    assert (table.seat, table.info.public, table.info.rated) == (1, False, False)
    assert [seating.practice for seating in await client.live_tables()] == [table.info.practice]
    with refused("NOT_YOUR_TABLE"):
        await stranger.watch(table.id)
    assert "malyutka" in map(move_text, (await view_where(table, is_own_turn)).legal_moves)
    await table.play("malyutka")
    await play_out(table)

    (match,) = await history_of(client, 1)
    assert match.table.practice == table.info.practice
    assert await played(client) == 0
    record = await client.get_record(table.id)
    assert record["hands"][0]["moves"][:2] == ["0 lead AH", "1 malyutka"]
    assert replay(record).as_json()["practice"] == {"set_hands": 1, "fair_deal": "verified"}
    assert replay(record).match.score == tuple(match.score)
    assert "fair_deal" not in record


async def test_the_guides_example_provokes_a_malyutka(services, guests):
    (client,) = await guests(services, 1)
    guide = (ROOT / "docs" / "building/writing-a-client.md").read_text()
    (code,) = re.findall(r"```py\n(.*?)```", guide, re.S)
    example = {"client": client}
    await eval(compile(code, "guide", "exec", ast.PyCF_ALLOW_TOP_LEVEL_AWAIT), example)
    assert "malyutka" in map(
        move_text, (await view_where(example["table"], is_own_turn)).legal_moves
    )


async def test_a_hand_is_replayed_from_any_move_and_seat_at_its_score(services, guests):
    (client,) = await guests(services, 1)
    hands = WHOLE_MATCH["hands"]
    for hand, moves, seat in [(2, 3, 0), (2, 3, 1), (0, None, 1)]:
        *earlier, last = hands[: hand or None]
        cut = WHOLE_MATCH | {"hands": [*earlier, last | {"moves": last["moves"][: moves or 0]}]}
        expected = view_of(replay(cut).match, seat)._replace(hand_number=1)
        table = await client.play_from(WHOLE_MATCH, hand=hand, moves=moves, seat=seat, pace=10)
        view = await view_where(table, lambda view: view.hand_number)
        assert as_played(view) == view_to_proto(expected)
        assert any(view.score)


async def test_a_review_skips_the_moves_that_were_given(services, guests):
    (client,) = await guests(services, 1)
    table = await client.play_from(MALYUTKA, seat=1, pace=10)
    await view_where(table, is_own_turn)
    await table.play("malyutka")
    fork = await client.take_back(table.id)
    await view_where(fork, is_own_turn)
    await fork.play("throw JS")
    await fork.resign()
    review = await client.review(await client.get_record(fork.id))
    assert [(each.number, move_text(each.move)) for each in review.decisions] == [(2, "throw JS")]


@pytest.mark.parametrize(
    "terms",
    [
        {"variant": "five-card", "target": 7, "public": True, "clock": (300, 100)},
        {"variant": "three-card", "target": 3, "house": {"deck": 36, "crawford": True}},
        {"variant": "two-vs-two", "target": 4, "house": {"next_lead": "winner"}},
    ],
    ids=lambda terms: terms["variant"],
)
async def test_a_fork_keeps_the_match_and_replaces_the_table(services, guests, terms):
    client, at_other_replica = await guests(services, 2)
    await at_other_replica.sign_in_with_token(client.credentials.refresh_token)
    table = await client.play_computer(**terms, raises=False, level="easy")
    await into_hand(table, 2)
    chosen_from = table.view
    await table.play(plain_move(chosen_from))
    fork = await client.take_back(table.id, chosen_from)

    assert as_played(await view_where(fork, is_own_turn)) == as_played(chosen_from)
    assert [seating.table_id for seating in await client.live_tables()] == [fork.id]
    assert (fork.info.practice.forked_from, fork.info.practice.set_hands) == (
        table.id,
        chosen_from.hand_number,
    )
    assert (fork.info.clock, fork.info.computer_level) == (table.info.clock, game.LEVEL_EASY)
    assert not fork.info.public
    assert fork.info.secret_hash != table.info.secret_hash
    await view_where(table, lambda view: view.HasField("match_result"))
    assert table.view.match_result == game.MatchResult(end=game.MATCH_END_CANCELLED)

    await fork.play(plain_move(fork.view))
    await play_out(fork)
    assert (await at_other_replica.join(fork.id)).view == fork.view
    old, new = [await client.get_record(each.id) for each in (table, fork)]
    assert new["hands"][0] == old["hands"][0]
    assert new["hands"][1]["stock"] == old["hands"][1]["stock"]
    assert new["practice"]["fair_deal"]["secret_hash"] == fork.info.secret_hash
    assert replay(new).match.score == tuple(fork.view.score)
    assert [match.table.id for match in await history_of(client, 1)] == [fork.id]
    assert await played(client) == 0
    with pytest.raises(BadRecord, match="not the deal that the record's seeds give"):
        replay(new | {"practice": new["practice"] | {"set_hands": 1}})


async def test_forks_of_forks_go_back_move_by_move_and_into_an_earlier_hand(services, guests):
    (client,) = await guests(services, 1)
    table = await client.play_from(MALYUTKA | {"target": 11, "raises": False}, seat=1)
    last_of_first_hand = await into_hand(table, 2)
    first_of_second = table.view
    await table.play(plain_move(table.view))
    for expected in (first_of_second, last_of_first_hand):
        table = await client.take_back(table.id)
        assert as_played(await view_where(table, is_own_turn)) == as_played(expected)
    assert len(await client.live_tables()) == 1


async def test_the_move_that_lost_a_match_is_taken_back_and_the_loss_stands(services, guests):
    (client,) = await guests(services, 1)
    table = await client.play_computer("five-card", target=7, level="easy")
    before, _ = await own_turns(table, 1)
    await table.resign()
    await history_of(client, 1)
    fork = await client.take_back(table.id)
    assert as_played(await view_where(fork, is_own_turn)) == as_played(before)
    assert await played(client) == 1
    assert (await client.get_record(table.id))["stopped"]["reason"] == "resigned"


@pytest.mark.redis_layout
async def test_a_retry_at_any_matchmaker_gets_the_same_table(services, guests, stub):
    (client,) = await guests(services, 1)
    stubs = [stub(matchmaker_pb2_grpc.MatchmakerServiceStub, each) for each in services.matchmakers]
    start = {"record_json": "\ufeff" + json.dumps(MALYUTKA), "seat": 0}
    request = matchmaker_pb2.PlayComputerRequest(start=start, request_id="one")
    first, again = [await each.PlayComputer(request, metadata=bearer(client)) for each in stubs]
    assert first == again

    request = matchmaker_pb2.TakeBackRequest(table_id=first.seating.table_id, request_id="one")
    fork, again = [await each.TakeBack(request, metadata=bearer(client)) for each in stubs]
    assert fork == again
    assert await client.live_tables() == [fork.seating]
    unplayed = replay(await client.get_record(first.seating.table_id))
    assert (len(unplayed.record.hands[0].moves), fork.seating.practice.set_moves) == (1, 0)

    # Once the fork is over, its request id opens nothing, and frees no other table's seat.
    await (await client.join(fork.seating.table_id)).resign()
    other = await client.play_from(MALYUTKA)
    request.table_id = other.id
    late = await stubs[0].TakeBack(request, metadata=bearer(client))
    assert late.seating.table_id == fork.seating.table_id
    assert [seating.table_id for seating in await client.live_tables()] == [other.id]


async def test_take_backs_never_meet_the_limit_on_tables(deploy, guests):
    (client,) = await guests(await deploy(tables_per_account=1), 1)
    first = table = await client.play_computer("five-card")
    for _ in range(3):
        await own_turns(table, 1)
        table = await client.take_back(table.id)
    with refused("TOO_MANY_TABLES"):
        await client.take_back(first.id)
    with refused("TOO_MANY_TABLES"):  # Before the record is read.
        await client.play_from({})


async def test_a_start_that_an_outage_interrupts_is_opened_by_the_sweep(deploy, guests, stub):
    deployment = await deploy()
    (client,) = await guests(deployment, 1)
    request = matchmaker_pb2.PlayComputerRequest(start={"record_json": json.dumps(MALYUTKA)})
    matchmaker = stub(matchmaker_pb2_grpc.MatchmakerServiceStub, deployment.matchmakers[0])
    deployment.tables[0].kill()
    with refused("TABLES_UNAVAILABLE"):
        await matchmaker.PlayComputer(request, metadata=bearer(client))
    await deployment.tables[0].start()
    (seating,) = await eventually(client.live_tables)
    table = await client.join(seating.table_id)
    assert (await view_where(table, lambda view: view.hand_number)).trick.plays[0].seat == 0


async def test_a_refused_take_back_leaves_the_table_as_it_was(services, guests):
    client, other = await guests(services, 2)
    table = await client.play_from(MALYUTKA, seat=1)
    undealt, view = table.view, await view_where(table, is_own_turn)
    elsewhere = game.View(position={"version": view.position.version, "tag": "0" * 16})
    for to in (None, elsewhere, game.View(position={"version": 2**32 - 1, "tag": "x"}), undealt):
        if to is not undealt or not undealt.hand_number:
            with refused("CANNOT_TAKE_BACK", "FAILED_PRECONDITION"):
                await client.take_back(table.id, to)
    with refused("NOT_YOUR_TABLE"):
        await other.take_back(table.id, view)
    for unknown in ("", "0" * 24, "?" * 50_000):
        with refused("TABLE_NOT_FOUND"):
            await client.take_back(unknown)
    await table.play("malyutka")

    shared, _ = await seat_together([client, other])
    with refused("CANNOT_TAKE_BACK"):
        await client.take_back(shared.id, shared.view)
    assert {each.table_id for each in await client.live_tables()} == {table.id, shared.id}


async def test_there_is_no_practice_during_a_rated_match(services, guests):
    client, other = await guests(services, 2)
    table = await client.play_from(MALYUTKA, pace=10)
    await seat_together([client, other], rated=True)
    with refused("RATED_MATCH"):
        await client.play_from(MALYUTKA)
    with refused("RATED_MATCH"):
        await client.take_back(table.id)


@pytest.mark.parametrize(
    ("start", "terms", "reason", "words"),
    [
        ({"record_json": "[" * 5000}, {}, "BAD_RECORD", "not JSON"),
        ({"record_json": '{"variant": "three-card"}'}, {}, "BAD_RECORD", 'no "hands"'),
        ({"hand": 99}, {}, "BAD_RECORD", "no hand 99"),
        (
            {"hand": 1, "moves": len(WHOLE_MATCH["hands"][0]["moves"])},
            {},
            "BAD_RECORD",
            "can go on",
        ),
        ({"seat": 2}, {}, "BAD_RECORD", "no seat 2"),
        ({}, {"public": True}, "INVALID_TERMS", "private"),
        ({}, {"rules": {"variant": "VARIANT_FIVE_CARD"}}, "INVALID_TERMS", "has the rules"),
        ({}, {"computer_pace_ms": 99_999}, "INVALID_TERMS", "10"),
    ],
)
async def test_a_bad_start_is_refused_with_its_cause(
    services, guests, stub, start, terms, reason, words
):
    (client,) = await guests(services, 1)
    request = matchmaker_pb2.PlayComputerRequest(
        start={"record_json": json.dumps(WHOLE_MATCH)} | start, **terms
    )
    matchmaker = stub(matchmaker_pb2_grpc.MatchmakerServiceStub, services.matchmakers[0])
    with refused(reason, grpc.StatusCode.INVALID_ARGUMENT.name) as caught:
        await matchmaker.PlayComputer(request, metadata=bearer(client))
    assert words in caught.value.details()
    assert not await client.live_tables()
