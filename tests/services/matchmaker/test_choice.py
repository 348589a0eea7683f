"""choice.lua alone. Redis is only its interpreter: it is given no key, and no clock."""

import json
import random
from importlib.resources import files

import pytest

_NOW = 1_000_000
_SCRIPT = f"""
local redis = nil
{files("bura_matchmaker.queue").joinpath("choice.lua").read_text()}
local own, neighbours, size = cjson.decode(ARGV[1]), cjson.decode(ARGV[2]), tonumber(ARGV[3])
local function clash(party, other)
  return party[1].avoids == other[1].player.id or other[1].avoids == party[1].player.id
end
local by_seat, has_computer = choose_table(own[1], own, neighbours, size, {_NOW}, clash)
if not by_seat then
  return nil
end
local names = {{}}
for seat = 1, size do
  names[seat] = by_seat[seat] and by_seat[seat].player.id or has_computer and 'computer' or 'empty'
end
return table.concat(names, ' ')
"""


def party(names, rating=1500, waited=0, computer_after=None):
    wish = {} if computer_after is None else {"computer_after_ms": 1000 * computer_after}
    return [
        {"player": {"id": name, "rating": rating}, "since": _NOW - 1000 * waited} | wish
        for name in names.split()
    ]


@pytest.fixture
async def choose(bare_server):
    """Returns the names by seat, or None if the party must wait."""
    async with bare_server.nodes[0].client() as client:

        async def run(size, own, *neighbours):
            names = await client.eval(_SCRIPT, 0, json.dumps(own), json.dumps(neighbours), size)
            return names and names.decode()

        yield run


async def test_those_who_clash_do_not_meet(choose):
    shy = [party("shy")[0] | {"avoids": "rude"}]
    assert await choose(2, shy, party("rude")) is None
    assert await choose(2, party("rude"), shy, party("far", 1400)) == "rude far"
    assert await choose(4, party("me"), shy, party("rude"), party("other")) is None


async def test_an_unknown_rating_counts_as_a_newcomers(choose):
    assert await choose(2, party("me", 0), party("weak", 100), party("new", 1490)) == "me new"


async def test_the_nearest_rating_is_chosen_and_then_the_longest_wait(choose):
    me, far, near = party("me"), party("far", 1400, waited=9), party("near", 1450)
    assert await choose(2, me, far, near) == "me near"
    assert await choose(2, me, far, near, party("older", 1550, waited=1)) == "older me"


@pytest.mark.parametrize(
    ("own_wait", "other_wait", "window"), [(0, 0, 150), (10, 0, 450), (1, 10, 450), (-5, -5, 150)]
)
async def test_the_window_is_that_of_whoever_waited_longer(choose, own_wait, other_wait, window):
    me = party("me", waited=own_wait)
    assert await choose(2, me, party("other", 1500 + window, other_wait)) == "other me"
    assert await choose(2, me, party("other", 1501 + window, other_wait)) is None


async def test_a_pair_is_rated_by_its_mean(choose):
    pair = party("low", 1000) + party("high", 2000)
    assert await choose(4, pair, party("a b", 1350)) == "low a high b"
    assert await choose(4, pair, party("a b", 1000)) is None


async def test_of_four_singles_the_best_partners_the_worst(choose):
    others = party("best", 1600), party("worst", 1400), party("third", 1450)
    assert await choose(4, party("second"), *others) == "best second worst third"


async def test_a_pair_passes_over_a_lone_single_for_another_pair(choose):
    assert await choose(4, party("a b"), party("single"), party("c d", 1400)) == "a c b d"


async def test_a_single_passes_over_one_of_two_singles_for_a_pair(choose):
    others = party("near", 1490), party("next", 1480), party("a b", 1400)
    assert await choose(4, party("me"), *others) == "a me b near"


async def test_the_computer_comes_only_after_the_wait_and_if_no_person_does(choose):
    assert await choose(2, party("me", waited=99)) is None
    assert await choose(2, party("me", waited=4, computer_after=5)) is None
    me = party("me", waited=5, computer_after=5)
    assert await choose(2, me) == "me computer"
    assert await choose(2, me, party("other")) == "me other"


async def test_nobody_gets_the_computer_without_asking(choose):
    me, willing = party("me", computer_after=0), party("willing", 1400, computer_after=60)
    assert await choose(4, me, party("unwilling"), willing) == "me willing computer computer"
    assert await choose(4, me + party("unwilling")) is None


async def test_four_are_seated_whenever_they_fit_with_partners_opposite(choose):
    rng = random.Random(1)
    for _ in range(200):
        sizes = [rng.choice([1, 2]) for _ in range(rng.randint(1, 5))]
        names = [[f"{number}{side}" for side in "ab"[:size]] for number, size in enumerate(sizes)]
        parties = [party(" ".join(each), rng.randint(1450, 1550)) for each in names]
        seats = (await choose(4, *parties) or "").split()

        totals = {sizes[0]}
        for size in sizes[1:]:
            totals |= {total + size for total in totals}
        assert len(set(seats)) == (4 if 4 in totals else 0)
        assert not seats or "0a" in seats
        for each in names:
            taken = [seats.index(name) for name in each if name in seats]
            assert len(taken) in (0, len(each))
            assert len({seat % 2 for seat in taken}) <= 1
