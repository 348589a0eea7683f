"""The Python client's house rules, against real services."""

import math

import pytest

from bura_client import BuraError, house_of
from bura_rules.house import HOUSE_RULES
from bura_rules.variants import VARIANTS
from tests.support.playing import play_out, refused, seat_together

HOUSE = {"molodka": True, "draw": "taker-last", "deck": 36}


@pytest.mark.parametrize("variant", VARIANTS.values(), ids=VARIANTS)
async def test_the_client_agrees_with_the_rules_on_every_choice(services, guests, variant):
    (client,) = await guests(services, 1)
    for rule in HOUSE_RULES.values():
        for value in rule.values:
            is_standard = value == rule.standard_in(variant)
            asking = client.invite(variant.name, house={rule.name: value})
            if is_standard or rule.is_taken_by(variant):
                rules = (await asking).info.options.rules
                assert house_of(rules) == ({} if is_standard else {rule.name: value})
            else:
                with pytest.raises(BuraError, match=r"does not take .* molodka=false\|true"):
                    await asking


@pytest.mark.parametrize(
    ("house", "words"),
    [
        ({"jokers": True}, r"'jokers' is not a house rule.* deck=20\|36"),
        ({"sukhoi": True}, "'sukhoi' is not a house rule"),
        ({"draw": "last"}, "draw is taker-first or taker-last, not 'last'"),
        ({"molodka": 1}, "molodka is false or true, not 1"),
    ],
)
async def test_an_unknown_name_or_value_is_refused_with_the_choices(services, guests, house, words):
    (client,) = await guests(services, 1)
    with pytest.raises(BuraError, match=words) as caught:
        await client.play_computer(house=house)
    assert caught.value.reason == "INVALID_TERMS"


async def test_a_short_match_against_the_computer_and_its_rematch(services, guests):
    (client,) = await guests(services, 1)
    table = await client.play_computer(target=1, level="easy", house=HOUSE)
    await play_out(table)
    record = await client.get_record(table.id)
    assert (record["target"], record["house"]) == (1, HOUSE)
    again = await (await client.rematch(table.id)).table()
    assert house_of(again.view.rules) == HOUSE


async def test_the_casual_queue_takes_them_and_the_rated_one_does_not(services, guests):
    clients = await guests(services, 2)
    tables = await seat_together(clients, "three-card", target=21, house=HOUSE)
    assert [(house_of(each.view.rules), each.view.stock_size) for each in tables] == [
        (HOUSE, 30)
    ] * 2
    with refused("INVALID_TERMS"):
        await clients[0].find_match(rated=True, house=HOUSE)


async def test_looking_at_an_invitation_takes_no_seat(services, guests):
    host, friend = await guests(services, 2)
    seen = await friend.get_invitation((await host.invite(house=HOUSE)).code.lower())
    assert house_of(seen.info.options.rules) == HOUSE
    assert [seat.joined for seat in seen.info.seats] == [True, False]
    await seen.join()
    assert (await seen.table()).seat == 1


async def test_odds_count_the_deck_of_the_house(services, guests):
    (client,) = await guests(services, 1)
    assert (await client.odds("three-card", house=HOUSE)).total == math.comb(36 - 4, 3)
