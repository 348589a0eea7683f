"""A deleted or banned account gives up its ticket, its invitations, entries and seats."""

import time
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress

from bura.v1 import game_pb2
from bura_matchmaker.bookings.opener import Opener
from bura_matchmaker.bookings.store import BookingStore
from bura_matchmaker.invitations.invitations import Invitations
from bura_matchmaker.players import Players
from bura_matchmaker.queue.store import TicketStore
from bura_matchmaker.tournaments.organiser import Organiser
from bura_matchmaker.worklist import RETRY_SECONDS, Worklist, one_by_one
from bura_serving.redis.client import Redis
from bura_serving.refusals import Refused

REVOCATION_SECONDS = 2
"""By then no service takes the account's tokens, so it reaches nothing new."""
_AFTER_A_CRASH_SECONDS = 15


class Removal:
    def __init__(
        self,
        redis: Redis,
        players: Players,
        bookings: BookingStore,
        tickets: TicketStore,
        invitations: Invitations,
        opener: Opener,
        tournaments: Organiser,
    ) -> None:
        self._tournaments = tournaments
        self._players = players
        self._bookings = bookings
        self._invitations = invitations
        self._tickets = tickets
        self._opener = opener
        self._due = Worklist(redis, "bura:{erasures}:removed", batch_size=20, lease_seconds=15)

    @asynccontextmanager
    async def around(self, account_id: str) -> AsyncIterator[None]:
        """Wraps a deletion or a ban. It acts at once, and again when the tokens have ended."""
        await self._due.add(account_id, at=time.time() + _AFTER_A_CRASH_SECONDS, durable=True)
        yield
        with suppress(Refused):
            await self._due.add(account_id, at=time.time() + REVOCATION_SECONDS)
            await self._remove(account_id)

    async def keep_removing(self) -> None:
        await self._due.keep_working(one_by_one(self._remove))

    async def _remove(self, account_id: str) -> float | None:
        account = await self._players.get(account_id)
        if account and account.ban is None:
            return None
        await self._tickets.withdraw(account_id)
        await self._invitations.change_all(account_id, lambda each: each.remove(account_id))
        await self._tournaments.remove(account_id)
        removal = game_pb2.REMOVAL_BANNED if account else game_pb2.REMOVAL_DELETED
        bookings = await self._bookings.bookings_of(account_id)
        for booking in bookings:
            await self._opener.remove_player(booking, account_id, removal)
        return time.time() + RETRY_SECONDS if bookings else None
