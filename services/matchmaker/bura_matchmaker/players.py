"""All that live play asks of what lasts: accounts, ratings, contacts and finished tournaments.

The features of live play import this and nothing behind it. `lobby/live_play.py` is the way back.
"""

from typing import NamedTuple

from bura.v1 import account_pb2, lobby_pb2, standings_pb2
from bura_matchmaker.contacts.relations import Contact, Relations
from bura_matchmaker.finished_tournaments.store import FinishedTournaments
from bura_matchmaker.standings.standings import Standings
from bura_players.accounts.account import Account, account_not_found, checked_id
from bura_players.accounts.store import AccountStore
from bura_rules.variants import Variant

__all__ = [
    "Contact",
    "FinishedTournaments",
    "Players",
    "Profile",
    "Rating",
    "account_not_found",
    "checked_id",
]


class Profile(NamedTuple):
    id: str
    name: str
    kind: int
    is_guest: bool
    ban: str | None
    """Its reason, if the account is banned."""

    def as_message(self) -> account_pb2.Account:
        kind = account_pb2.AccountKind.ValueType(self.kind)
        return account_pb2.Account(id=self.id, name=self.name, kind=kind)


class Rating(NamedTuple):
    value: int
    is_provisional: bool


class Players:
    def __init__(
        self,
        accounts: AccountStore,
        standings: Standings,
        relations: Relations,
        finished_tournaments: FinishedTournaments,
    ) -> None:
        self.finished_tournaments = finished_tournaments
        self._accounts = accounts
        self._standings = standings
        self._relations = relations

    async def get(self, account_id: str) -> Profile | None:
        account = await self._accounts.get(account_id)
        return _profile_of(account) if account else None

    async def find(self, account_id: str, name: str = "") -> Profile:
        """By its id or else its name. Raises if there is none."""
        return _profile_of(await self._accounts.find(account_id, name))

    async def rating_of(self, account_id: str, variant: Variant) -> Rating:
        standing = (await self._standings.store.of(variant, account_id)).standing
        return Rating(standing.rating, standing.is_provisional)

    async def standings_of(self, account_id: str) -> list[standings_pb2.Standing]:
        return await self._standings.store.messages_of(account_id)

    async def set_relation(
        self, account_id: str, other_id: str, relation: lobby_pb2.Relation.ValueType
    ) -> Contact:
        for each in (account_id, other_id):
            await self._standings.watch_expiry(await self._accounts.find(each, ""))
        return await self._relations.set(account_id, other_id, relation)

    async def contact(self, account_id: str, other_id: str) -> Contact:
        return await self._relations.get(account_id, other_id)

    async def contacts_of(self, account_id: str) -> list[Contact]:
        return await self._relations.of(account_id)


def _profile_of(account: Account) -> Profile:
    return Profile(account.id, account.name, account.kind, account.is_guest, account.ban)
