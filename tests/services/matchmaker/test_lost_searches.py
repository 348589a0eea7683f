"""Searches whose scripts come late, or whose clients hear nothing, on a Redis with no services."""

import json

import pytest

from bura.v1 import game_pb2 as game
from bura_matchmaker.bookings.booking import Booking, Entrant
from bura_matchmaker.bookings.store import BookingStore
from bura_matchmaker.bookings.terms import STANDARD_CLOCK, Terms
from bura_matchmaker.queue.store import Search, TicketStore
from bura_rules.levels import Level
from bura_rules.variants import THREE_CARD, Rules
from tests.support.waiting import eventually

TERMS = Terms(Rules(THREE_CARD), STANDARD_CLOCK, 0, Level.NORMAL, True, True, False)
WAIT_SECONDS = 30


def search_by(name, request="request", rated=True):
    terms = TERMS._replace(rated=rated)
    return Search(Entrant(name, name, rating=1500), terms, request, f"stream of {request}")


@pytest.fixture
async def redis(connect):
    return await connect()


@pytest.fixture
def store(redis):
    return BookingStore(redis, 32, WAIT_SECONDS)


@pytest.fixture
def tickets(redis, store):
    return TicketStore(redis, store)


@pytest.fixture
def held_up(redis, store):
    """Starts a search whose script does not get through. Returns what sends that script."""

    class CutOff(BookingStore):
        async def run_or_refuse(self, *script):
            raise ConnectionResetError(script)

    async def start(search):
        with pytest.raises(ConnectionResetError) as caught:
            await TicketStore(redis, CutOff(redis, 32)).search(search, False)
        (script,) = caught.value.args
        return lambda: store.run_or_refuse(*script), json.loads(script[-1])["not_after"]

    return start


@pytest.fixture
def pair(store, tickets):
    async def book(request, is_told=True):
        """Returns the table at which "player" meets a new rival."""
        await tickets.search(search_by("player", request), False)
        booking = await tickets.search(search_by(f"rival of {request}"), False)
        await store.confirm(booking.table_id, "hash")
        if is_told:
            await tickets.search(search_by("player", request), True)
        return booking

    return book


@pytest.fixture
def strikes(bare_server):
    async def count():
        stored = await bare_server.nodes[0].do("HGET", "bura:{pairing}:strikes", "player")
        return json.loads(stored)["count"] if stored else 0

    return count


def no_show(booking):
    seat = booking.seating_of("player").seat
    return game.MatchResult(end=game.MATCH_END_ABORTED, absent_seats=[seat])


async def test_a_late_script_does_not_replace_a_newer_search(tickets, held_up):
    arrive, _ = await held_up(search_by("player", "cancelled"))
    newer = search_by("player", "newer", rated=False)
    before = await tickets.search(newer, False)
    await arrive()
    assert (await tickets.search(newer, True)).ticket_id == before.ticket_id


async def test_a_late_script_seats_nobody(store, tickets, held_up, bare_server):
    arrive, not_after = await held_up(search_by("player"))

    async def is_late():
        seconds, microseconds = await bare_server.nodes[0].do("TIME")
        return seconds * 1000 + microseconds // 1000 > not_after

    await eventually(is_late)
    await tickets.search(search_by("rival"), False)
    await arrive()
    assert await store.bookings_of("player") == []


async def test_a_search_finds_its_table_after_its_ticket_has_gone(tickets, pair):
    booking = await pair("once")
    await tickets.withdraw("player")
    found = await tickets.search(search_by("player", "once"), False)
    assert isinstance(found, Booking)
    assert found.table_id == booking.table_id


async def test_a_table_of_which_no_search_told_is_no_strike(store, pair, strikes):
    for is_told in (False, True):
        booking = await pair(str(is_told), is_told)
        await store.release(booking.table_id, no_show(booking))
        assert await strikes() == is_told


async def test_repeating_the_search_takes_its_strike_back_three_times(
    store, tickets, pair, strikes
):
    counts = []
    for request in "abcde":
        booking = await pair(request)
        for _ in range(2):
            await store.release(booking.table_id, no_show(booking))
        for _ in range(2):
            await tickets.search(search_by("player", request), False)
        counts.append(await strikes())
    assert counts == [0, 0, 0, 1, 2]


async def test_calling_a_table_off_is_not_excused_and_a_match_takes_a_strike_away(
    store, tickets, pair, strikes
):
    async def call_off(request):
        booking = await pair(request, is_told=False)
        result = no_show(booking)
        result.aborted_by = result.absent_seats[0]
        await store.release(booking.table_id, result)
        return (await tickets.search(search_by("player", request), False)).penalty_ms

    assert [await call_off("a"), await call_off("b")] == [0, 0]
    await store.release((await pair("c")).table_id, game.MatchResult(winning_side=0))
    assert await strikes() == 1
    assert await call_off("d") == 0
    assert 0 < await call_off("e") <= WAIT_SECONDS * 1000
