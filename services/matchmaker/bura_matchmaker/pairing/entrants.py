"""Looks up a player's rating, to make them an entrant."""

from bura.v1 import account_pb2
from bura_matchmaker.accounts.account import Account
from bura_matchmaker.accounts.store import AccountStore
from bura_matchmaker.pairing.booking import Entrant
from bura_matchmaker.pairing.terms import Terms
from bura_matchmaker.standings.store import StandingStore
from bura_serving.auth.tokens import Identity
from bura_serving.refusals import Reason, Refused


class Entrants:
    def __init__(
        self, standings: StandingStore, accounts: AccountStore, rated_needs_registration: bool
    ) -> None:
        self.rated_needs_registration = rated_needs_registration
        self._standings = standings
        self._accounts = accounts

    async def of(self, terms: Terms, caller: Identity) -> Entrant:
        return (await self.entry_of(terms, caller))[0]

    async def entry_of(self, terms: Terms, who: Identity | Account) -> tuple[Entrant, bool]:
        """The entrant, and whether their rating is provisional."""
        if terms.rated and self.rated_needs_registration:
            await self._check_registered(who)
        standing = (await self._standings.of(terms.rules.variant, who.id)).standing
        return Entrant(who.id, who.name, who.kind, standing.rating), standing.is_provisional

    async def _check_registered(self, who: Identity | Account) -> None:
        """A token may be older than its account's name."""
        is_guest = who.kind == account_pb2.ACCOUNT_KIND_GUEST
        if is_guest and (await self._accounts.find(who.id, "")).is_guest:
            sentence = "Rated matches here are for registered players. Take a name, or play casual."
            raise Refused(Reason.REGISTRATION_NEEDED, sentence)
