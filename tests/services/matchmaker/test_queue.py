import asyncio
import random

import pytest

from bura.v1 import game_pb2 as game
from bura.v1 import matchmaker_pb2 as api
from bura.v1.matchmaker_pb2_grpc import MatchmakerServiceStub
from tests.support.playing import bearer, played, refused, resigned_match, seat_together
from tests.support.waiting import eventually


@pytest.fixture
def search(services, stub):
    """Opens a search, and returns it with its first answer. Its clock keeps other tests out."""
    matchmakers = [stub(MatchmakerServiceStub, process) for process in services.matchmakers]
    clock = {"turn_ms": random.SystemRandom().randrange(400_000, 500_000)}

    async def start(client, on=0, request_id="", wish=None, **rules):
        rules = {"variant": game.VARIANT_THREE_CARD} | rules
        request = api.FindMatchRequest(
            rules=rules, clock=clock, request_id=request_id, **wish or {}
        )
        stream = matchmakers[on].FindMatch(request, metadata=bearer(client))
        streams.append((client, stream))
        return stream, await stream.read()

    async def hang_up(client):
        """Returns once the matchmaker has noticed."""
        before = (await client.activity()).players_waiting
        for owner, stream in streams:
            if owner is client:
                stream.cancel()

        async def has_left():
            return (await client.activity()).players_waiting < before

        await eventually(has_left)

    start.hang_up, streams = hang_up, []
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
    with refused("SEATED_ELSEWHERE"):
        await search(player, request_id="anew")


async def test_a_resumed_search_goes_on_if_its_table_has_ended(services, guests, search):
    player, opponent = await guests(services, 2)
    await search(player, request_id="once")
    found = await seating_of(*await search(opponent))
    await (await opponent.join(found.table_id)).resign()

    async def is_waiting_again():
        return (await search(player, on=1, request_id="once"))[1].HasField("waiting")

    await eventually(is_waiting_again)


async def test_a_search_for_other_terms_replaces_the_last(services, guests, search):
    (player,) = await guests(services, 1)
    earlier, _later = await search(player), await search(player, target=7)
    with refused("TICKET_REPLACED", "ABORTED"):
        await seating_of(*earlier)


@pytest.mark.redis_layout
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


@pytest.mark.redis_layout
async def test_asking_the_computer_twice_under_one_id_opens_one_table(services, guests, stub):
    (client,) = await guests(services, 1)
    request = api.PlayComputerRequest(rules={"variant": game.VARIANT_FIVE_CARD}, request_id="once")
    matchmakers = [stub(MatchmakerServiceStub, process) for process in services.matchmakers]
    first, second = await asyncio.gather(
        *(m.PlayComputer(request, metadata=bearer(client)) for m in matchmakers)
    )
    assert first == second
    assert await client.live_tables() == [first.seating]


@pytest.mark.redis_layout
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
    assert await services.redis.keys("*matchmaker-outbox")
    await services.matchmakers[0].start()

    async def is_delivered():
        return not await services.redis.keys("*matchmaker-outbox")

    await eventually(is_delivered)
    assert await client.live_tables() == []
    await eventually(lambda: played(client))
    assert [(s.played, s.won) for s in await client.standings() if s.played] == [(1, 0)]


@pytest.mark.redis_layout
async def test_a_ticket_is_not_paired_while_away_and_keeps_its_place(services, guests, search):
    away, other, third = await guests(services, 3)
    _, first = await search(away, request_id="mine")
    assert (await search(away, request_id="twice"))[1].waiting.ticket_id == first.waiting.ticket_id
    await search.hang_up(away)

    others = await search(other)
    assert others[1].waiting.players_waiting == 1
    await search.hang_up(other)
    back = await search(away, on=1, request_id="mine")
    assert back[1].waiting.ticket_id == first.waiting.ticket_id
    assert (await seating_of(*await search(third))).table_id == (await seating_of(*back)).table_id


async def test_rated_and_casual_players_do_not_meet(services, guests, search):
    clients = await guests(services, 2)
    searches = [await search(c, wish={"rated": bool(n)}) for n, c in enumerate(clients)]
    assert [first.waiting.players_waiting for _, first in searches] == [1, 1]


async def test_far_ratings_meet_only_once_the_window_has_widened(services, guests, search):
    weak, strong = await guests(services, 2)
    await resigned_match([weak, strong], variant="three-card", rated=True)
    gap = (await strong.standings())[0].rating - (await weak.standings())[0].rating
    weaks, strongs = await search(weak), await search(strong)
    assert strongs[1].waiting.rating_window < gap
    windows = [weaks[1].waiting.rating_window]
    while (response := await weaks[0].read()).HasField("waiting"):
        windows.append(response.waiting.rating_window)
    assert windows == sorted(windows) != [windows[0]] * len(windows)
    assert response.seating.table_id == (await seating_of(*strongs)).table_id


@pytest.mark.parametrize(
    "codes", [["a", "", "A ", ""], ["a", "b", "", "a", "b"], ["", "", "a", "a"]]
)
async def test_partners_sit_opposite(services, guests, search, codes):
    clients = await guests(services, len(codes))
    searches = [
        await search(client, on=n % 2, wish={"partner_code": code}, variant=game.VARIANT_TWO_VS_TWO)
        for n, (client, code) in enumerate(zip(clients, codes, strict=True))
    ]
    assert searches[0][1].waiting.awaiting_partner == bool(codes[0])
    for word in {code.strip().lower() for code in codes} - {""}:
        one, other = [
            await seating_of(*s)
            for s, c in zip(searches, codes, strict=True)
            if c.strip().lower() == word
        ]
        assert (one.table_id, abs(one.seat - other.seat)) == (other.table_id, 2)


async def test_a_partner_code_is_for_two_and_for_two_vs_two(services, guests, search):
    clients, wish = await guests(services, 3), {"partner_code": "ours"}
    for client in clients[:2]:
        await search(client, wish=wish, variant=game.VARIANT_TWO_VS_TWO)
    with refused("PARTNER_CODE_IN_USE", "FAILED_PRECONDITION"):
        await search(clients[2], wish=wish, variant=game.VARIANT_TWO_VS_TWO)
    with refused("INVALID_TERMS"):
        await search(clients[2], wish=wish)


async def test_the_computer_fills_the_table_after_a_wait(services, guests):
    clients = await guests(services, 2)
    tables = await seat_together(
        clients, "two-vs-two", rated=True, partner_code="us", computer_after=0.3, level="easy"
    )
    info = tables[0].info
    assert [player.computer for player in info.players] == [False, True, False, True]
    assert (info.rated, info.computer_level) == (False, game.LEVEL_EASY)
