"""bura.v1.MatchmakerService."""

import secrets
from collections.abc import AsyncIterator
from contextlib import aclosing
from functools import partial

from bura.v1 import game_pb2
from bura.v1 import matchmaker_pb2 as api
from bura_matchmaker.accounts.account import checked_id
from bura_matchmaker.pairing.booking import COMPUTER, Booking
from bura_matchmaker.pairing.entrants import Entrants
from bura_matchmaker.pairing.identifiers import Identifiers
from bura_matchmaker.pairing.opener import Opener
from bura_matchmaker.pairing.practice import PracticeTables
from bura_matchmaker.pairing.queue import Queue
from bura_matchmaker.pairing.store import PairingStore, Search
from bura_matchmaker.pairing.terms import STANDARD_CLOCK, Terms, options_in, partner_digest
from bura_serving.calls.limits import request_id_or_new
from bura_serving.calls.pages import Page
from bura_serving.calls.rpc import Call
from bura_serving.refusals import Reason, Refused
from bura_wire.house_list import house_rules_message
from bura_wire.terms import is_standard, variant_to_proto

OPEN_METHODS = frozenset({"GetActivity", "ListHouseRules"})
_BOOKINGS_READ_PER_CALL = 20


class MatchmakerServicer:
    def __init__(
        self,
        store: PairingStore,
        queue: Queue,
        opener: Opener,
        entrants: Entrants,
        identifiers: Identifiers,
    ) -> None:
        self._identifiers = identifiers
        self._store = store
        self._queue = queue
        self._opener = opener
        self._entrants = entrants
        self._practice = PracticeTables(store, opener, entrants, identifiers)

    async def FindMatch(
        self, request: api.FindMatchRequest, call: Call
    ) -> AsyncIterator[api.FindMatchResponse]:
        terms = Terms.asked_for(options_in(request, clock=STANDARD_CLOCK, public=True), call.caller)
        if request.opponent_id and request.rated:
            raise Refused(Reason.INVALID_TERMS, "In the rated queue nobody picks an opponent.")
        player, is_provisional = await self._entrants.entry_of(terms, call.caller)
        search = Search(
            player=player,
            terms=terms,
            request_id=request_id_or_new(request.request_id),
            stream_id=secrets.token_hex(8),
            partner_code=partner_digest(request.partner_code, terms),
            computer_after_ms=request.computer_after_ms
            if request.HasField("computer_after_ms")
            else None,
            avoids_bots=request.avoid_bots,
            opponent_id=request.opponent_id and checked_id(request.opponent_id),
            ends_when_rated=request.end_when_rated,
            is_provisional=is_provisional,
        )
        async with aclosing(self._queue.wait(search)) as progress:
            async for found in progress:
                if isinstance(found, Booking):
                    yield api.FindMatchResponse(seating=found.seating_of(call.caller.id))
                else:
                    yield api.FindMatchResponse(waiting=found)

    async def PlayComputer(
        self, request: api.PlayComputerRequest, call: Call
    ) -> api.PlayComputerResponse:
        if request.HasField("start"):
            booking = await self._practice.start(request, call)
            return api.PlayComputerResponse(seating=booking.seating_of(call.caller.id))
        terms = Terms.asked_for(options_in(request), call.caller)
        origin = f"{call.caller.id}:{request_id_or_new(request.request_id)}"
        # A matchmaker from before house rules takes a retry of this call for a standard table's.
        # That table must not get the id of the house table.
        table_ids = self._identifiers.table_ids(
            origin if is_standard(terms.rules) else f"house:{origin}"
        )
        earlier = [each for each in table_ids.earlier if await self._store.booking_of(each)]
        table_id = (earlier or table_ids.current)[0]
        entrant = await self._entrants.of(terms, call.caller)
        computers = [COMPUTER] * (terms.rules.variant.seats - 1)
        booking = await self._store.book(Booking(table_id, terms, (entrant, *computers)))
        booking = await self._opener.open(booking, drop_if_full=True)
        return api.PlayComputerResponse(seating=booking.seating_of(call.caller.id))

    async def TakeBack(self, request: api.TakeBackRequest, call: Call) -> api.TakeBackResponse:
        booking = await self._practice.take_back(request, call)
        return api.TakeBackResponse(seating=booking.seating_of(call.caller.id))

    async def ListLiveTables(
        self, request: api.ListLiveTablesRequest, call: Call
    ) -> api.ListLiveTablesResponse:
        bookings = await self._store.bookings_of(call.caller.id)
        seatings = [each.seating_of(call.caller.id) for each in bookings if each.secret_hash]
        return api.ListLiveTablesResponse(seatings=filter(None, seatings))

    async def ListPublicTables(
        self, request: api.ListPublicTablesRequest, call: Call
    ) -> api.ListPublicTablesResponse:
        tables, token = await self._store.listed(
            Page.asked_for(request), "public", partial(_fits, request, call)
        )
        return api.ListPublicTablesResponse(tables=tables, next_page_token=token)

    async def GetActivity(
        self, request: api.GetActivityRequest, call: Call
    ) -> api.GetActivityResponse:
        activity = await self._store.activity()
        activity.rated_needs_registration = self._entrants.rated_needs_registration
        return activity

    async def ListHouseRules(
        self, request: api.ListHouseRulesRequest, call: Call
    ) -> api.ListHouseRulesResponse:
        return house_rules_message()


def _fits(request: api.ListPublicTablesRequest, call: Call, booking: Booking) -> bool:
    terms = booking.terms
    fits = (
        request.variant in (game_pb2.VARIANT_UNSPECIFIED, variant_to_proto(terms.rules.variant))
        and (not request.HasField("rated") or request.rated == terms.rated)
        and not (request.without_computer and COMPUTER in booking.players)
    )
    call.charge(0 if fits else 1 / _BOOKINGS_READ_PER_CALL)
    return fits
