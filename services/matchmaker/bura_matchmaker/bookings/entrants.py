"""Looks up a player's account and rating, to make them an entrant."""

import grpc

from bura_matchmaker.bookings.booking import Entrant
from bura_matchmaker.bookings.terms import Terms
from bura_matchmaker.feed.follower import FeedFollower
from bura_matchmaker.players import Players, Profile
from bura_serving.auth.revocations import banned
from bura_serving.auth.tokens import Identity, token_expired
from bura_serving.refusals import Reason, Refused


class Entrants:
    def __init__(
        self, players: Players, feed: FeedFollower, rated_needs_registration: bool
    ) -> None:
        self._rated_needs_registration = rated_needs_registration
        self._players = players
        self._feed = feed

    async def of(self, terms: Terms, caller: Identity) -> Entrant:
        return (await self.entry_of(terms, caller))[0]

    async def entry_of(
        self, terms: Terms, who: Identity | Profile | Entrant
    ) -> tuple[Entrant, bool]:
        """The entrant, and whether their rating is provisional.

        While the players service is away, the token will do for a casual table, with no rating.
        """
        try:
            account = await self._players.get(who.id, with_standings=True, with_conduct=terms.rated)
        except Refused as refusal:
            if terms.rated or refusal.reason.code is not grpc.StatusCode.UNAVAILABLE:
                raise
            return Entrant(who.id, who.name, who.kind), False
        if not account:  # No revocation tells of an account that a restore has lost.
            raise token_expired()
        if account.ban is not None:
            raise banned(account.ban)
        if account.conduct.excluded:
            raise rated_exclusion("You are" if isinstance(who, Identity) else "That player is")
        if terms.rated and self._rated_needs_registration and account.is_guest:
            sentence = "Rated matches here are for registered players. Take a name, or play casual."
            raise Refused(Reason.REGISTRATION_NEEDED, sentence)
        await self._feed.wait_for_blocks()
        variant = terms.rules.variant
        return Entrant.of(account, variant), account.standing_in(variant).provisional


def rated_exclusion(who_is: str) -> Refused:
    return Refused(Reason.RATED_EXCLUSION, f"{who_is} not able to play rated matches just now.")
