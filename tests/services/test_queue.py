import asyncio
import random

import pytest

from bura.v1 import game_pb2 as game
from bura.v1 import matchmaker_pb2 as api
from bura.v1.matchmaker_pb2_grpc import MatchmakerServiceStub
from tests.support.playing import bearer, refused
from tests.support.waiting import eventually


@pytest.fixture
def search(services, stub):
    """Opens a search, and returns it with its first answer. Its clock keeps other tests out."""
    matchmakers = [stub(MatchmakerServiceStub, process) for process in services.matchmakers]
    clock = {"turn_ms": random.SystemRandom().randrange(400_000, 500_000)}

    async def start(client, on=0, request_id="", **rules):
        rules = {"variant": game.VARIANT_THREE_CARD} | rules
        request = api.FindMatchRequest(rules=rules, clock=clock, request_id=request_id)
        stream = matchmakers[on].FindMatch(request, metadata=bearer(client))
        return stream, await stream.read()

    return start


async def seating_of(stream, response):
    while not response.HasField("seating"):
        response = await stream.read()
    return response.seating


async def test_only_equal_terms_meet_and_sukhoi_is_nothing_at_7(services, guests, search):
    clients = await guests(services, 5)
    apart = [{}, {"sukhoi": True}, {"variant": game.VARIANT_FIVE_CARD}, {"target": 7}]
    searches = [
        await search(client, **terms) for client, terms in zip(clients, apart, strict=False)
    ]
    assert all(first.HasField("waiting") for _, first in searches)

    last = await seating_of(*await search(clients[4], on=1, target=7, sukhoi=True))
    first = await seating_of(*searches[3])
    assert (first.table_id, first.secret_hash) == (last.table_id, last.secret_hash)
    assert {first.seat, last.seat} == {0, 1}


async def test_nobody_meets_themselves_and_both_devices_get_the_table(services, guests, search):
    player, opponent = await guests(services, 2)
    devices = [await search(player, on=number) for number in range(2)]
    assert all(first.HasField("waiting") for _, first in devices)
    found = await seating_of(*await search(opponent))
    assert [(await seating_of(*device)).table_id for device in devices] == [found.table_id] * 2


async def test_a_repeat_returns_the_table_already_found(services, guests, search):
    player, opponent = await guests(services, 2)
    waiting = await search(player, request_id="once")
    await search(opponent)
    found = await seating_of(*waiting)
    assert await seating_of(*await search(player, on=1, request_id="once")) == found
    assert (await search(player, request_id="anew"))[1].HasField("waiting")


async def test_a_search_for_other_terms_replaces_the_last(services, guests, search):
    (player,) = await guests(services, 1)
    earlier, _later = await search(player), await search(player, target=7)
    with refused("TICKET_REPLACED", "ABORTED"):
        await seating_of(*earlier)


async def test_a_crowd_on_two_matchmakers_is_seated_once_each(services, guests, search):
    clients = await guests(services, 24)
    searches = await asyncio.gather(
        *(
            search(client, on=n % 2, variant=game.VARIANT_TWO_VS_TWO)
            for n, client in enumerate(clients)
        )
    )
    seatings = [await seating_of(*each) for each in searches]
    assert len({(seating.table_id, seating.seat) for seating in seatings}) == 24
    assert len({seating.table_id for seating in seatings}) == 6
    assert [await client.live_tables() for client in clients] == [[seating] for seating in seatings]


async def test_asking_the_computer_twice_under_one_id_opens_one_table(services, guests, stub):
    (client,) = await guests(services, 1)
    request = api.PlayComputerRequest(rules={"variant": game.VARIANT_FIVE_CARD}, request_id="once")
    matchmakers = [stub(MatchmakerServiceStub, process) for process in services.matchmakers]
    first, second = await asyncio.gather(
        *(m.PlayComputer(request, metadata=bearer(client)) for m in matchmakers)
    )
    assert first == second
    assert await client.live_tables() == [first.seating]


async def test_a_pairing_made_while_the_tables_are_away_is_finished_later(deploy, guests):
    services = await deploy()
    clients = await guests(services, 2)
    services.tables[0].kill()
    finding = asyncio.gather(*(client.find_match() for client in clients))
    await eventually(lambda: services.redis.keys("*bookings"))
    services.matchmakers[0].kill()
    await asyncio.gather(services.matchmakers[0].start(), services.tables[0].start())
    first, second = await finding
    assert first.id == second.id
    assert len(await services.redis.keys("*:log")) == 1


async def test_a_result_waits_for_the_matchmaker_and_counts_once(deploy, guests):
    services = await deploy()
    (client,) = await guests(services, 1)
    table = await client.play_computer()
    async for view in table:
        if view.hand_number:
            break
    services.matchmakers[0].kill()
    await table.resign()
    assert await services.redis.keys("*outbox")
    await services.matchmakers[0].start()

    async def is_delivered():
        return not await services.redis.keys("*outbox")

    await eventually(is_delivered)
    assert [(s.played, s.won) for s in await client.standings() if s.played] == [(1, 0)]
