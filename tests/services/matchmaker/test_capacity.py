"""Admission control, on a Redis with no table service, so that bookings stay unopened."""

import asyncio

import pytest

from bura_matchmaker.bookings.booking import COMPUTER, Booking, Entrant
from bura_matchmaker.bookings.store import BookingStore
from bura_matchmaker.bookings.terms import Terms
from bura_matchmaker.queue.store import Search, TicketStore
from bura_rules.levels import Level
from bura_rules.variants import THREE_CARD, Rules
from bura_serving.refusals import Reason, Refused

TERMS = Terms(Rules(THREE_CARD), None, 0, Level.NORMAL, False, True, False)
ATTEMPTS = "bura:{pairing}:checks"


def search_by(name):
    return Search(Entrant(name, name, rating=1500), TERMS, "request", "stream")


def direct(number):
    return Booking(f"table{number}", TERMS, (Entrant(f"host{number}", ""), COMPUTER))


@pytest.fixture
async def redis(connect):
    return await connect()


@pytest.fixture
def store(redis):
    return BookingStore(redis, 32)


@pytest.fixture
def tickets(redis, store):
    return TicketStore(redis, store)


@pytest.fixture
def make_due(bare_server):
    """As if every booking's lease had run out."""
    return lambda: bare_server.nodes[0].do("ZUNIONSTORE", ATTEMPTS, 1, ATTEMPTS, "WEIGHTS", 0)


async def test_a_backlog_stops_the_queue_but_not_a_direct_booking(store, tickets, connect):
    other = await connect()
    stores = [tickets, TicketStore(other, BookingStore(other, 32))]
    found = await asyncio.gather(
        *(stores[n % 2].search(search_by(f"p{n}"), False) for n in range(60))
    )
    bookings = [each for each in found if isinstance(each, Booking)]
    assert len(bookings) == 24
    assert len({player.id for each in bookings for player in each.players}) == 48

    await store.book(direct(0))
    await store.confirm("table0", "hash")
    assert not isinstance(await tickets.search(search_by("late"), False), Booking)
    await store.confirm(bookings[0].table_id, "hash")
    assert isinstance(await tickets.search(search_by("late"), True), Booking)


async def test_a_refusal_stops_all_but_a_few_retries(store, tickets, make_due):
    await asyncio.gather(*(store.book(direct(number)) for number in range(20)))
    await make_due()
    await store.back_off("")
    *searches, booked, retried = await asyncio.gather(
        tickets.search(search_by("a"), False),
        tickets.search(search_by("b"), False),
        store.book(direct(20)),
        store.sweep(100),
        return_exceptions=True,
    )
    assert all(isinstance(each, Refused) for each in [*searches, booked])
    assert {each.reason for each in [*searches, booked]} == {Reason.SERVICE_FULL}
    assert len(retried) == 16


async def test_after_a_refusal_tickets_wait_unpaired(store, tickets):
    await tickets.search(search_by("a"), False)
    await tickets.disconnect(search_by("a"))
    await tickets.search(search_by("b"), False)
    await store.back_off("")
    assert (await tickets.search(search_by("a"), True)).players_waiting == 2


async def test_retries_start_slowly_and_grow_with_success(store, make_due):
    await asyncio.gather(*(store.book(direct(number)) for number in range(600)))
    for last_opened, leased in [(0, 16), (16, 32), (32, 64), (3, 16), (512, 512)]:
        await make_due()
        assert len(await store.sweep(last_opened)) == leased


async def test_open_tables_that_are_due_a_recheck_are_no_backlog(store, tickets, make_due):
    for number in range(30):
        await store.book(direct(number))
        await store.confirm(f"table{number}", "hash")
    await make_due()
    await tickets.search(search_by("a"), False)
    assert isinstance(await tickets.search(search_by("b"), False), Booking)


async def test_a_corrupt_booking_does_not_stop_the_sweep(store, make_due, bare_server):
    await asyncio.gather(*(store.book(direct(number)) for number in range(3)))
    await bare_server.nodes[0].do("HSET", "bura:{pairing}:bookings", "table1", "{")
    await make_due()
    assert [each.table_id for each in await store.sweep(0)] == ["table0", "table2"]
