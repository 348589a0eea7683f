"""Looks up a caller's rating, to make them a participant."""

from bura_matchmaker.pairing.booking import Participant
from bura_matchmaker.pairing.terms import Terms
from bura_matchmaker.standings.store import StandingStore
from bura_serving.auth.tokens import Identity


class Participants:
    def __init__(self, standings: StandingStore) -> None:
        self._standings = standings

    async def of(self, terms: Terms, caller: Identity) -> Participant:
        row = await self._standings.of(terms.rules.variant, caller.id)
        return Participant(caller.id, caller.name, caller.kind, row.standing.rating)
