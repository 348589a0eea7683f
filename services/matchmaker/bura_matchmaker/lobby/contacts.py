"""Following and blocking, and what a new block ends."""

import asyncio
from collections.abc import Awaitable, Callable

from bura.v1 import lobby_pb2 as api
from bura_matchmaker.accounts.account import Account
from bura_matchmaker.accounts.store import AccountStore
from bura_matchmaker.pairing.invitations import Invitations
from bura_matchmaker.pairing.opener import Opener
from bura_matchmaker.pairing.relations import Contact, Relations
from bura_matchmaker.pairing.store import PairingStore
from bura_serving.refusals import Reason, Refused


class Contacts:
    def __init__(
        self,
        relations: Relations,
        accounts: AccountStore,
        pairing: PairingStore,
        invitations: Invitations,
        opener: Opener,
        watch_expiry: Callable[[Account], Awaitable[None]],
    ) -> None:
        self._relations = relations
        self._accounts = accounts
        self._pairing = pairing
        self._invitations = invitations
        self._opener = opener
        self._watch_expiry = watch_expiry

    async def set(
        self, own_id: str, other: Account, relation: api.Relation.ValueType
    ) -> api.Contact:
        if other.id == own_id:
            raise Refused(Reason.MALFORMED_REQUEST, "You cannot follow or block yourself.")
        for account in (await self._accounts.find(own_id, ""), other):
            await self._watch_expiry(account)
        contact = await self._relations.set(own_id, other.id, relation)
        if relation == api.RELATION_BLOCK:
            await self._invitations.change_all(own_id, lambda each: each.part(own_id, other.id))
            for booking in await self._pairing.bookings_of(own_id):
                if other.id in booking.people:
                    await self._opener.mute(booking, own_id, other.id)
        return _message(other, contact)

    async def get(self, own_id: str, other: Account) -> api.Contact:
        return _message(other, await self._relations.get(own_id, other.id))

    async def page(self, own_id: str, skipped: int, count: int) -> tuple[int, list[api.Contact]]:
        """Returns how many there are in all, and those of the page."""
        contacts = await self._relations.of(own_id)
        shown = contacts[skipped : skipped + count]
        accounts = await asyncio.gather(*(self._accounts.get(each.account_id) for each in shown))
        pairs = zip(accounts, shown, strict=True)
        return len(contacts), [_message(account, each) for account, each in pairs if account]


def _message(account: Account, contact: Contact) -> api.Contact:
    return api.Contact(
        account=account.as_message(), relation=contact.relation, online=contact.is_online
    )
