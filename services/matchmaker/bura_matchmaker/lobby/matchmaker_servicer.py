"""bura.v1.MatchmakerService."""

from collections.abc import AsyncIterator
from contextlib import aclosing
from functools import partial

from bura.v1 import game_pb2
from bura.v1 import matchmaker_pb2 as api
from bura_matchmaker.bookings.booking import COMPUTER, Booking
from bura_matchmaker.bookings.store import BookingStore
from bura_matchmaker.lobby.store import LobbyStore
from bura_matchmaker.practice.computer_tables import ComputerTables
from bura_matchmaker.queue.queue import Queue
from bura_matchmaker.queue.searches import Searches
from bura_serving.calls.pages import Page
from bura_serving.calls.rpc import Call
from bura_wire.house_list import house_rules_message
from bura_wire.terms import variant_to_proto

OPEN_METHODS = frozenset({"GetActivity", "ListHouseRules"})


class MatchmakerServicer:
    def __init__(
        self,
        store: LobbyStore,
        bookings: BookingStore,
        searches: Searches,
        queue: Queue,
        computer_tables: ComputerTables,
        rated_needs_registration: bool,
    ) -> None:
        self._store = store
        self._bookings = bookings
        self._searches = searches
        self._queue = queue
        self._computer_tables = computer_tables
        self._rated_needs_registration = rated_needs_registration

    async def FindMatch(
        self, request: api.FindMatchRequest, call: Call
    ) -> AsyncIterator[api.FindMatchResponse]:
        search = await self._searches.asked_for(request, call.caller)
        async with aclosing(self._queue.wait(search)) as progress:
            async for found in progress:
                if isinstance(found, Booking):
                    yield api.FindMatchResponse(seating=found.seating_of(call.caller.id))
                else:
                    yield api.FindMatchResponse(waiting=found)

    async def PlayComputer(
        self, request: api.PlayComputerRequest, call: Call
    ) -> api.PlayComputerResponse:
        tables = self._computer_tables
        open_table = tables.from_record if request.HasField("start") else tables.new_match
        booking = await open_table(request, call)
        return api.PlayComputerResponse(seating=booking.seating_of(call.caller.id))

    async def TakeBack(self, request: api.TakeBackRequest, call: Call) -> api.TakeBackResponse:
        booking = await self._computer_tables.take_back(request, call)
        return api.TakeBackResponse(seating=booking.seating_of(call.caller.id))

    async def ListLiveTables(
        self, request: api.ListLiveTablesRequest, call: Call
    ) -> api.ListLiveTablesResponse:
        bookings = await self._bookings.bookings_of(call.caller.id)
        seatings = [each.seating_of(call.caller.id) for each in bookings if each.secret_hash]
        return api.ListLiveTablesResponse(seatings=filter(None, seatings))

    async def ListPublicTables(
        self, request: api.ListPublicTablesRequest, call: Call
    ) -> api.ListPublicTablesResponse:
        tables, token = await self._bookings.listed(
            Page.asked_for(request), "public", partial(_fits, request)
        )
        return api.ListPublicTablesResponse(tables=tables, next_page_token=token)

    async def GetActivity(
        self, request: api.GetActivityRequest, call: Call
    ) -> api.GetActivityResponse:
        activity = await self._store.activity()
        activity.rated_needs_registration = self._rated_needs_registration
        return activity

    async def ListHouseRules(
        self, request: api.ListHouseRulesRequest, call: Call
    ) -> api.ListHouseRulesResponse:
        return house_rules_message()


def _fits(request: api.ListPublicTablesRequest, booking: Booking) -> bool:
    terms = booking.terms
    return (
        request.variant in (game_pb2.VARIANT_UNSPECIFIED, variant_to_proto(terms.rules.variant))
        and (not request.HasField("rated") or request.rated == terms.rated)
        and not (request.without_computer and COMPUTER in booking.players)
    )
