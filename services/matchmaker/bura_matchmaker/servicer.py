"""bura.v1.MatchmakerService."""

import secrets
from collections.abc import AsyncIterator
from contextlib import aclosing

from bura.v1 import matchmaker_pb2 as api
from bura_matchmaker.pairing.opener import Opener
from bura_matchmaker.pairing.queue import Queue
from bura_matchmaker.pairing.store import COMPUTER, Booking, PairingStore, Player, Search
from bura_matchmaker.pairing.terms import STANDARD_CLOCK, Terms
from bura_matchmaker.standings.store import Standings
from bura_rules.variants import VARIANTS
from bura_serving.limits import check_request_id
from bura_serving.rpc import Call
from bura_wire.terms import rules_to_proto, variant_to_proto


class MatchmakerServicer:
    def __init__(
        self, pairing: PairingStore, queue: Queue, opener: Opener, standings: Standings
    ) -> None:
        self._pairing = pairing
        self._queue = queue
        self._opener = opener
        self._standings = standings

    async def FindMatch(
        self, request: api.FindMatchRequest, call: Call
    ) -> AsyncIterator[api.FindMatchResponse]:
        clock = request.clock if request.HasField("clock") else STANDARD_CLOCK
        terms = Terms.asked_for(request.rules, clock)
        search = Search(_player(call), terms, _id_of(request.request_id), secrets.token_hex(8))
        async with aclosing(self._queue.wait(search)) as progress:
            async for found in progress:
                if isinstance(found, Booking):
                    yield api.FindMatchResponse(seating=_seating(found, call))
                else:
                    yield api.FindMatchResponse(waiting=api.Waiting(waited_ms=found))

    async def PlayComputer(
        self, request: api.PlayComputerRequest, call: Call
    ) -> api.PlayComputerResponse:
        clock = request.clock if request.HasField("clock") else None
        terms = Terms.asked_for(
            request.rules, clock, request.computer_pace_ms, request.computer_level
        )
        players = [_player(call), *[COMPUTER] * (terms.rules.variant.seats - 1)]
        booking = await self._pairing.book(terms, players, _id_of(request.request_id))
        return api.PlayComputerResponse(seating=_seating(await self._opener.open(booking), call))

    async def ListLiveTables(
        self, request: api.ListLiveTablesRequest, call: Call
    ) -> api.ListLiveTablesResponse:
        bookings = await self._pairing.bookings_of(call.caller.id)
        return api.ListLiveTablesResponse(
            seatings=[_seating(booking, call) for booking in bookings if booking.secret_hash]
        )

    async def GetStandings(
        self, request: api.GetStandingsRequest, call: Call
    ) -> api.GetStandingsResponse:
        response = api.GetStandingsResponse()
        for variant in VARIANTS.values():
            played, won = await self._standings.of(variant, call.caller.id)
            response.standings.add(variant=variant_to_proto(variant), played=played, won=won)
        return response


def _player(call: Call) -> Player:
    return Player(call.caller.id, call.caller.name)


def _id_of(request_id: str) -> str:
    check_request_id(request_id)
    return request_id or secrets.token_hex(16)


def _seating(booking: Booking, call: Call) -> api.Seating:
    return api.Seating(
        table_id=booking.table_id,
        seat=[player.id for player in booking.players].index(call.caller.id),
        rules=rules_to_proto(booking.terms.rules),
        secret_hash=booking.secret_hash or "",
    )
