"""Looks up a caller's rating, to make them an entrant."""

from bura_matchmaker.pairing.booking import Entrant
from bura_matchmaker.pairing.terms import Terms
from bura_matchmaker.standings.store import StandingStore
from bura_serving.auth.tokens import Identity


class Entrants:
    def __init__(self, standings: StandingStore) -> None:
        self._standings = standings

    async def of(self, terms: Terms, caller: Identity) -> Entrant:
        row = await self._standings.of(terms.rules.variant, caller.id)
        return Entrant(caller.id, caller.name, caller.kind, row.standing.rating)
