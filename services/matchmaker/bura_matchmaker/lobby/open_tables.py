"""The list of open tables. A matchmaker reads it once for all who watch, and sends what changed."""

import asyncio
import hashlib
import itertools
import time
from collections import defaultdict
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from typing import NamedTuple

from bura.v1 import invitation_pb2
from bura.v1 import lobby_pb2 as api
from bura_matchmaker.invitations.invitation import Invitation
from bura_matchmaker.invitations.invitations import Invitations
from bura_matchmaker.invitations.message import invitation_message
from bura_matchmaker.queue.store import Ticket, TicketStore
from bura_serving.refusals import Refused

_MOST_OF_EACH = 50
_REFRESH_SECONDS = 0.5
_MESSAGES_PER_SECOND = 2000
"""With more watchers than this allows, the list is read less often."""
_WOKEN_AT_ONCE = 50

_serials = itertools.count()


class Listing(NamedTuple):
    message: api.OpenTable
    avoids_bots: bool = False

    @property
    def people(self) -> list[str]:
        return [seat.player.account_id for seat in self.message.players]


class Snapshot:
    """It never changes, so all who may see the whole of it share it and its serialized change."""

    def __init__(self, listings: dict[str, Listing]) -> None:
        self.listings = listings
        self._people = {person for each in listings.values() for person in each.people}
        self._serial = next(_serials)
        self._changes: dict[int | None, bytes] = {}

    def seen_by(self, blocked: frozenset[str], is_bot: bool) -> "Snapshot":
        if not is_bot and blocked.isdisjoint(self._people):
            return self
        return Snapshot(
            {
                key: each
                for key, each in self.listings.items()
                if blocked.isdisjoint(each.people) and not (is_bot and each.avoids_bots)
            }
        )

    def change_since(self, last: "Snapshot | None") -> bytes:
        """A serialized bura.v1.WatchAccountResponse, or nothing if there is no change."""
        serial, known = (last._serial, last.listings) if last else (None, {})
        if serial not in self._changes:
            change = api.OpenTablesChange(
                reset=last is None,
                tables=[
                    each.message for key, each in self.listings.items() if known.get(key) != each
                ],
                removed_ids=[key for key in known if key not in self.listings],
            )
            response = api.WatchAccountResponse(open_tables=change)
            self._changes[serial] = response.SerializeToString() if change.ByteSize() else b""
        return self._changes[serial]


class OpenTables:
    def __init__(self, tickets: TicketStore, invitations: Invitations) -> None:
        self.latest = Snapshot({})
        self._tickets = tickets
        self._invitations = invitations
        self._read_at = -_REFRESH_SECONDS
        self._reading = asyncio.Lock()
        self._watchers: set[Callable[[], None]] = set()

    async def current(self) -> Snapshot:
        async with self._reading:
            if time.monotonic() - self._read_at >= _REFRESH_SECONDS:
                if (listings := await self._read()) != self.latest.listings:
                    self.latest = Snapshot(listings)
                self._read_at = time.monotonic()
        return self.latest

    async def expire(self) -> None:
        """No later answer comes from a read that began before this."""
        async with self._reading:
            self._read_at = -_REFRESH_SECONDS

    @contextmanager
    def watching(self, wake: Callable[[], None]) -> Iterator[None]:
        self._watchers.add(wake)
        try:
            yield
        finally:
            self._watchers.discard(wake)

    async def keep_refreshing(self) -> None:
        announced = self.latest
        while True:
            await asyncio.sleep(_REFRESH_SECONDS)
            with suppress(Refused):
                if self._watchers and await self.current() is not announced:
                    announced = self.latest
                    await self._wake_watchers()

    async def _wake_watchers(self) -> None:
        """A few at a time, so that calls go on being answered in between."""
        for number, wake in enumerate(list(self._watchers), 1):
            wake()
            if number % _WOKEN_AT_ONCE == 0:
                await asyncio.sleep(_WOKEN_AT_ONCE / _MESSAGES_PER_SECOND)

    async def _read(self) -> dict[str, Listing]:
        tickets = await self._tickets.listed(_MOST_OF_EACH)
        invitations = await self._invitations.listed(_MOST_OF_EACH)
        listings = [
            _listed_invitation(code, each)
            for code, each in invitations.items()
            if not each.terms.load_test
        ]
        listings += itertools.islice(_listed_tickets(tickets), _MOST_OF_EACH)
        return {each.message.id: each for each in listings}


def _listed_invitation(code: str, invitation: Invitation) -> Listing:
    message = invitation_message(code, invitation)
    players = [seat for seat in message.seats if seat.HasField("player")]
    table = api.OpenTable(id=code, code=code, options=message.options, players=players)
    return Listing(table, invitation.avoids_bots)


def _listed_tickets(tickets: list[Ticket]) -> Iterator[Listing]:
    """Those who wait for a table of four, or a rated one, are listed together by their terms."""
    groups: dict[str, list[Ticket]] = defaultdict(list)
    for ticket in tickets:
        is_alone = ticket.terms.rules.variant.seats == 2 and not ticket.terms.rated
        groups[ticket.terms.encode() + (ticket.player.id if is_alone else "")].append(ticket)
    for key, group in groups.items():
        terms = group[0].terms
        named = [] if terms.rated else group[: terms.rules.variant.seats - 1]
        table = api.OpenTable(
            id=hashlib.sha256(key.encode()).hexdigest()[:16],
            options=terms.as_options(),
            players=[
                invitation_pb2.InvitedSeat(
                    player=each.player.as_message(), joined=True, provisional=each.is_provisional
                )
                for each in named
            ],
        )
        yield Listing(table, all(each.avoids_bots for each in group))
