"""Tables with house rules, from asking for one to its record."""

from bura.v1 import game_pb2 as game
from bura.v1 import matchmaker_pb2, matchmaker_pb2_grpc
from bura_rules.replay import replay
from tests.support.playing import bearer, play_out
from tests.support.waiting import eventually


async def test_the_computer_plays_a_match_with_36_fairly_dealt_cards(services, guests, stub):
    [client] = await guests(services, 1)
    rules = game.Rules(variant="VARIANT_THREE_CARD", target=2, deck=36, crawford=True)
    matchmaker = stub(matchmaker_pb2_grpc.MatchmakerServiceStub, services.matchmakers[0])
    request = matchmaker_pb2.PlayComputerRequest(rules=rules, computer_level="LEVEL_EASY")
    seating = (await matchmaker.PlayComputer(request, metadata=bearer(client))).seating
    table = await client.join(seating.table_id)
    await play_out(table)
    assert seating.rules == table.view.rules == rules
    record = await client.get_record(table.id)
    assert (record["target"], record["house"]) == (2, {"deck": 36, "crawford": True})
    assert len(record["hands"][0]["stock"]) == 30
    replay(record)

    async def is_released():
        return not await client.live_tables()

    await eventually(is_released)
