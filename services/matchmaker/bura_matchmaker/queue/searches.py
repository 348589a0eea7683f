"""From a request to a search, with the safe choice for whatever it leaves unset."""

import secrets

from bura.v1.matchmaker_pb2 import FindMatchRequest
from bura_matchmaker.bookings.booking import Entrant
from bura_matchmaker.bookings.entrants import Entrants
from bura_matchmaker.bookings.terms import STANDARD_CLOCK, Terms, options_in, partner_digest
from bura_matchmaker.players import checked_id
from bura_matchmaker.queue.store import Search, TicketStore
from bura_serving.auth.tokens import Identity
from bura_serving.calls.limits import request_id_or_new
from bura_serving.refusals import Reason, Refused


class Searches:
    def __init__(self, entrants: Entrants, tickets: TicketStore) -> None:
        self._entrants = entrants
        self._tickets = tickets

    async def asked_for(self, request: FindMatchRequest, caller: Identity) -> Search:
        terms = Terms.asked_for(options_in(request, clock=STANDARD_CLOCK, public=True), caller)
        if request.opponent_id and request.rated:
            raise Refused(Reason.INVALID_TERMS, "In the rated queue nobody picks an opponent.")
        player, is_provisional = await self._entrants.entry_of(terms, caller)
        accepts_computer = request.HasField("computer_after_ms")
        return Search(
            player=player,
            terms=terms,
            request_id=request_id_or_new(request.request_id),
            stream_id=secrets.token_hex(8),
            partner_code=partner_digest(request.partner_code, terms),
            computer_after_ms=request.computer_after_ms if accepts_computer else None,
            opponent_id=request.opponent_id and checked_id(request.opponent_id),
            avoids_bots=await self._avoids_bots(request, player),
            ends_when_rated=_ends_when_rated(request, player),
            is_provisional=is_provisional,
        )

    async def _avoids_bots(self, request: FindMatchRequest, player: Entrant) -> bool:
        """To pick a bot as one's opponent is to agree to bots."""
        if request.HasField("avoid_bots"):
            return request.avoid_bots
        if player.is_bot:
            return False
        return not (request.opponent_id and await self._tickets.is_bot(request.opponent_id))


def _ends_when_rated(request: FindMatchRequest, player: Entrant) -> bool:
    """A bot can play many matches at once. A person's rated search could not be paired anyway."""
    if player.is_bot:
        return request.end_when_rated
    return request.rated or request.end_when_rated or not request.HasField("end_when_rated")
