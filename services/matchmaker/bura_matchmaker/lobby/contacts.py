"""Following and blocking, and what a new block ends."""

import asyncio

from bura.v1 import lobby_pb2 as api
from bura_matchmaker.bookings.opener import Opener
from bura_matchmaker.bookings.store import BookingStore
from bura_matchmaker.invitations.invitations import Invitations
from bura_matchmaker.players import Contact, Players, Profile
from bura_serving.refusals import Reason, Refused


class Contacts:
    def __init__(
        self,
        players: Players,
        bookings: BookingStore,
        invitations: Invitations,
        opener: Opener,
    ) -> None:
        self._players = players
        self._bookings = bookings
        self._invitations = invitations
        self._opener = opener

    async def set(
        self, own_id: str, other: Profile, relation: api.Relation.ValueType
    ) -> api.Contact:
        if other.id == own_id:
            raise Refused(Reason.MALFORMED_REQUEST, "You cannot follow or block yourself.")
        contact = await self._players.set_relation(own_id, other.id, relation)
        if relation == api.RELATION_BLOCK:
            await self._invitations.change_all(own_id, lambda each: each.part(own_id, other.id))
            for booking in await self._bookings.bookings_of(own_id):
                if other.id in booking.people:
                    await self._opener.mute(booking, own_id, other.id)
        return _message(other, contact)

    async def get(self, own_id: str, other: Profile) -> api.Contact:
        return _message(other, await self._players.contact(own_id, other.id))

    async def page(self, own_id: str, skipped: int, count: int) -> tuple[int, list[api.Contact]]:
        """Returns how many there are in all, and those of the page."""
        contacts = await self._players.contacts_of(own_id)
        shown = contacts[skipped : skipped + count]
        accounts = await asyncio.gather(*(self._players.get(each.account_id) for each in shown))
        pairs = zip(accounts, shown, strict=True)
        return len(contacts), [_message(account, each) for account, each in pairs if account]


def _message(account: Profile, contact: Contact) -> api.Contact:
    return api.Contact(
        account=account.as_message(), relation=contact.relation, online=contact.is_online
    )
