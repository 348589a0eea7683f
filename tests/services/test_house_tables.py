"""Tables with house rules, from asking for one to its record."""

import asyncio
from contextlib import suppress

import grpc
import pytest

from bura.v1 import game_pb2 as game
from bura.v1 import matchmaker_pb2, matchmaker_pb2_grpc
from bura_client import StaleMove
from bura_client.errors import from_rpc_error
from bura_rules.house import HOUSE_RULES
from bura_rules.replay import replay
from tests.support.lobby import Lobby, rules, seating_from
from tests.support.playing import (
    plain_move,
    play_out,
    played,
    refused,
    server_moves,
    verb,
    view_where,
)
from tests.support.practising import history_of
from tests.support.waiting import eventually

UNKNOWN_FIELD = b"\xf8\x07\x01"  # Number 127, set to 1.


@pytest.fixture
def players(services, guests, exits):
    """Clients and their lobbies, spread over the replicas of both services."""

    async def sign_in(count):
        clients = await guests(services, count)
        return clients, [
            Lobby(exits, services.matchmakers[number % 2], client)
            for number, client in enumerate(clients)
        ]

    return sign_in


async def released(client):
    async def has_no_tables():
        return not await client.live_tables()

    await eventually(has_no_tables)


async def test_anyone_may_list_the_choices(services, stub):
    matchmaker = stub(matchmaker_pb2_grpc.MatchmakerServiceStub, services.matchmakers[0])
    listed = await matchmaker.ListHouseRules(matchmaker_pb2.ListHouseRulesRequest())
    assert (listed.min_target, listed.max_target, listed.rated_targets) == (1, 21, [3, 5, 7, 11])
    by_name = {rule.name: rule for rule in listed.house_rules}
    assert list(by_name) == list(HOUSE_RULES)
    assert by_name["deck"].variants == [game.VARIANT_THREE_CARD]
    choices = [(choice.value, choice.rules) for choice in by_name["deck"].choices]
    assert choices == [("20", game.Rules()), ("36", game.Rules(deck=36))]


async def test_the_computer_plays_a_match_with_36_fairly_dealt_cards(players):
    [client], [lobby] = await players(1)
    asked = rules("three-card", target=2, deck=36, crawford=True, draw="DRAW_ORDER_TAKER_LAST")
    seating = await lobby.play_computer(asked)
    table = await client.join(seating.table_id)
    await play_out(table)
    assert seating.rules == table.view.rules == asked
    record = await client.get_record(table.id)
    assert record["house"] == {"deck": 36, "crawford": True, "draw": "taker-last"}
    assert len(record["hands"][0]["stock"]) == 30
    replay(record)  # It checks each deal against the seeds.
    computer_moves = [m for hand in record["hands"] for m in hand["moves"] if m.startswith("1")]
    assert len(server_moves(record, "fallback")) < len(computer_moves)
    await released(client)
    assert [match.table.rules for match in await history_of(client, 1)] == [asked]


@pytest.mark.redis_layout
async def test_a_match_to_1_is_aborted_or_counted_and_its_rematch_keeps_the_rules(players):
    clients, (host, guest) = await players(2)
    asked = rules(target=1, molodka=True, throws="THROWS_CLOSED")
    invitation = await guest.join((await host.invite(asked)).code)
    assert invitation.options.rules == invitation.seating.rules == asked
    aborted = await clients[0].join(invitation.seating.table_id)
    await aborted.resign()
    assert (await clients[0].get_record(aborted.id))["house"] == {
        "molodka": True,
        "throws": "closed",
    }
    await released(clients[0])
    assert await played(clients[0]) == 0

    code = (await guest.open_rematch(aborted.id)).code
    await host.join(code)
    table_id = (await guest.join(code)).seating.table_id
    tables = [await client.join(table_id) for client in clients]
    await asyncio.gather(*map(play_out, tables))
    assert tables[0].view.rules == asked
    assert tables[0].view.match_result.end == game.MATCH_END_SCORE
    await released(clients[0])
    [match] = await history_of(clients[0], 1)
    assert (match.table.rules, match.rating_changes, min(match.score)) == (asked, [], 0)
    assert await played(clients[0]) == 1


async def test_players_meet_only_on_equal_terms_however_they_are_written(players):
    _, lobbies = await players(5)
    clock = game.Clock(turn_ms=411_000)
    asked = [
        rules(target=5, molodka=True),
        rules(target=5),
        rules(target=6, molodka=True),
        rules(target=5, molodka=True, crawford=True),
    ]
    searches = [lobbies[number].search(each, clock=clock) for number, each in enumerate(asked)]
    for search in searches:
        assert (await search.read()).waiting.players_waiting == 1
    same = rules(target=5, molodka=True, sukhoi=True, deck=36, draw="DRAW_ORDER_TAKER_FIRST")
    seating = await seating_from(lobbies[4].search(same, clock=clock))
    assert seating.table_id == (await seating_from(searches[0])).table_id
    assert seating.rules == asked[0]


async def test_the_standard_written_out_may_be_rated(players):
    _, lobbies = await players(2)
    written_out = rules(target=11, throws="THROWS_OPEN", next_lead="NEXT_LEAD_LOSER")
    searches = [
        lobby.search(each, rated=True, clock=game.Clock(turn_ms=412_000))
        for lobby, each in zip(lobbies, [rules(), written_out], strict=True)
    ]
    first, second = await asyncio.gather(*map(seating_from, searches))
    assert (first.table_id, first.rules) == (second.table_id, rules(target=11))


async def test_house_and_standard_tables_share_one_listing(players):
    [client], [lobby] = await players(1)
    ids = []
    for number in range(5):
        ids.append((await lobby.play_computer(rules(molodka=number != 2), public=True)).table_id)
    listed = [each async for each in client.public_tables(page_size=2) if each.table.id in ids]
    assert [each.table.id for each in listed] == ids[::-1]
    assert [each.table.rules.molodka for each in listed] == [True, True, False, True, True]
    assert (await client.activity()).live_tables >= len(await client.live_tables()) == 5


async def test_the_server_moves_for_a_late_player_at_a_house_table(players):
    [client], [lobby] = await players(1)
    asked = rules("three-card", deck=36, three_aces=True, no_raises=True)
    seating = await lobby.play_computer(asked, clock=game.Clock(turn_ms=1000))
    table = await client.join(seating.table_id)
    await view_where(table, lambda view: view.match_result.end == game.MATCH_END_FORFEITED)
    record = await client.get_record(table.id)
    assert server_moves(record, "timeout")
    replay(record)


async def test_a_replica_that_comes_late_knows_that_crawford_has_been_played(deploy, guests, exits):
    services = await deploy()
    clients = await guests(services, 2)
    host, guest = (Lobby(exits, services.matchmakers[0], client) for client in clients)

    async def lose_or_win(table, wins_first_hand):
        """Whoever is to lose a hand folds to a call. The Crawford hand has none, and is played."""
        async for view in table:
            if view.crawford_played or view.HasField("match_result"):
                return
            wanted = verb("raise" if wins_first_hand else "fold")
            if view.legal_moves:
                with suppress(StaleMove):
                    await table.play(wanted if wanted in view.legal_moves else plain_move(view))

    async def table_past_crawford():
        invitation = await host.invite(rules("three-card", target=2, crawford=True))
        table_id = (await guest.join(invitation.code)).seating.table_id
        tables = [await client.join(table_id) for client in clients]
        await asyncio.gather(lose_or_win(tables[0], True), lose_or_win(tables[1], False))
        return tables if tables[0].view.crawford_played else None

    tables = await eventually(table_past_crawford)
    seat = tables[0].view.turn
    await asyncio.gather(*(table.close() for table in tables))
    services.tables[0].kill()
    await services.tables[0].start()
    view = (await clients[seat].join(tables[0].id)).view
    assert 1 in view.score
    assert (view.crawford_played, view.crawford_hand) == (True, False)
    assert verb("raise") in view.legal_moves


async def sentences_refusing(lobby, asked, **terms):
    calls = [lambda: lobby.search(asked, **terms).read(), lambda: lobby.invite(asked, **terms)]
    if not terms:
        calls.append(lambda: lobby.play_computer(asked))
    sentences = set()
    for call in calls:
        with refused("INVALID_TERMS", "INVALID_ARGUMENT"):
            try:
                await call()
            except grpc.aio.AioRpcError as error:
                sentences.add(str(from_rpc_error(error, "")))
                raise
    return sentences


async def test_bad_rules_are_refused_with_the_choices(players):
    _, [lobby] = await players(1)
    unknown = game.Rules.FromString(rules().SerializeToString() + UNKNOWN_FIELD)
    for asked, words in [
        (unknown, "does not know one of those rules. The house rules of five-card are molodka="),
        (rules(draw=9), "draw is taker-first or taker-last, not 9"),
        (rules("three-card", deck=35), "deck is 20 or 36, not 35"),
        (rules(three_aces=True), "not take three_aces=true. The house rules of five-card are"),
        (rules("two-vs-two", throws="THROWS_CLOSED"), "next_lead=loser|winner"),
        (rules(target=22), "from 1 to 21, not 22"),
    ]:
        [sentence] = await sentences_refusing(lobby, asked)
        assert words in sentence


async def test_a_rated_match_keeps_the_standard_rules(players):
    _, [lobby] = await players(1)
    for asked in [rules(molodka=True), rules(target=1), rules(target=21)]:
        [sentence] = await sentences_refusing(lobby, asked, rated=True)
        assert "standard rules, to 3, 5, 7 or 11" in sentence
