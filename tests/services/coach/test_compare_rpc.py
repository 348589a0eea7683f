"""CoachService.Compare, through the Python client."""

import pytest

from bura.v1 import comparison_pb2
from bura_client import move_text
from tests.support.playing import leader_first, refused, seat_together


async def real_cards(client, **changes):
    told = {"hand": "KH JH JC", "trump": "QD", "moves": "1 lead 10C"} | changes
    return await client.advise_from_moves("three-card", **told)


async def test_real_cards_are_compared_as_they_are_advised(services, guests):
    (client,) = await guests(services, 1)
    answer = await real_cards(client)
    chances = {move_text(each.move): each.win_chance for each in answer.advice.moves}
    found = await client.compare(answer.view, "throw JH")
    assert (move_text(found.better), move_text(found.worse)) == ("throw JC", "throw JH")
    assert found.gap == chances["throw JC"] - chances["throw JH"]
    assert found.text.startswith("Throw J♣, not J♥: it keeps K♥ J♥")
    assert found.chances_text.startswith("Chance to win the hand")
    assert await client.compare(answer.view, found.worse, found.better) == found

    georgian = await client.compare(answer.view, "raise", "throw JC", language="ka-GE")
    assert georgian.measure == comparison_pb2.MEASURE_MATCH
    assert georgian.better_chance == answer.advice.match_chance
    assert "მატჩის" in georgian.chances_text


@pytest.mark.parametrize(
    ("moves", "reason"),
    [
        (["beat JH"], "DOES_NOT_COVER"),
        (["throw JH", "throw AS"], "CARD_NOT_HELD"),
        (["fold"], "NO_CALL"),
        (["throw JH", "throw JH"], "MALFORMED_MOVE"),
        ([None], "MALFORMED_MOVE"),
    ],
)
async def test_what_is_not_two_legal_moves_is_refused(services, guests, moves, reason):
    (client,) = await guests(services, 1)
    view = (await real_cards(client)).view
    with refused(reason):
        await client.compare(view, *moves)


async def test_only_the_seat_to_act_has_moves_to_compare(services, guests):
    clients = await guests(services, 2)
    table, client, other, others_client = leader_first(await seat_together(clients), clients)
    assert (await client.compare(table.view, table.view.legal_moves[0])).text
    with refused("NOT_YOUR_TURN"):
        await others_client.compare(other.view, "raise")


async def test_it_is_refused_in_a_rated_match(services, guests):
    clients = await guests(services, 2)
    view = (await real_cards(clients[1])).view
    await seat_together(clients, rated=True)
    with refused("RATED_MATCH", "FAILED_PRECONDITION"):
        await clients[0].compare(view, "throw JH")
