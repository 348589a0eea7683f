"""Looks up a player's rating, to make them an entrant."""

from bura.v1 import account_pb2
from bura_matchmaker.bookings.booking import Entrant
from bura_matchmaker.bookings.terms import Terms
from bura_matchmaker.players import Players, Profile
from bura_serving.auth.tokens import Identity
from bura_serving.refusals import Reason, Refused


class Entrants:
    def __init__(self, players: Players, rated_needs_registration: bool) -> None:
        self._rated_needs_registration = rated_needs_registration
        self._players = players

    async def of(self, terms: Terms, caller: Identity) -> Entrant:
        return (await self.entry_of(terms, caller))[0]

    async def entry_of(self, terms: Terms, who: Identity | Profile) -> tuple[Entrant, bool]:
        """The entrant, and whether their rating is provisional."""
        if terms.rated and self._rated_needs_registration:
            await self._check_registered(who)
        rating = await self._players.rating_of(who.id, terms.rules.variant)
        return Entrant(who.id, who.name, who.kind, rating.value), rating.is_provisional

    async def _check_registered(self, who: Identity | Profile) -> None:
        """A token may be older than its account's name."""
        is_guest = who.kind == account_pb2.ACCOUNT_KIND_GUEST
        if is_guest and (await self._players.find(who.id)).is_guest:
            sentence = "Rated matches here are for registered players. Take a name, or play casual."
            raise Refused(Reason.REGISTRATION_NEEDED, sentence)
