"""A caller, as they will be shown at a table."""

from bura_matchmaker.pairing.booking import Player
from bura_matchmaker.pairing.terms import Terms
from bura_matchmaker.standings.store import StandingStore
from bura_serving.auth.tokens import Identity


class Players:
    def __init__(self, standings: StandingStore) -> None:
        self._standings = standings

    async def at(self, terms: Terms, caller: Identity) -> Player:
        row = await self._standings.of(terms.rules.variant, caller.id)
        return Player(caller.id, caller.name, caller.kind, row.standing.rating)
