"""Renewing the lease on a player's ticket for as long as their stream is open."""

import asyncio
import time
from collections.abc import AsyncGenerator
from contextlib import suppress
from functools import partial

from bura.v1.matchmaker_pb2 import Waiting
from bura_matchmaker import metrics
from bura_matchmaker.bookings.booking import Booking
from bura_matchmaker.bookings.entrants import Entrants
from bura_matchmaker.bookings.opener import Opener
from bura_matchmaker.bookings.seating import Seating
from bura_matchmaker.presence.notifications import RENEW_SECONDS, Notifications
from bura_matchmaker.presence.presence import Presence
from bura_matchmaker.queue.store import Search, TicketStore
from bura_serving.refusals import Refused
from bura_serving.runtime.tasks import Tasks

_EXPIRY_SECONDS = 0.5


class Queue:
    def __init__(
        self,
        store: TicketStore,
        entrants: Entrants,
        seating: Seating,
        opener: Opener,
        notifications: Notifications,
        presence: Presence,
        tasks: Tasks,
    ) -> None:
        self._store = store
        self._entrants = entrants
        self._seating = seating
        self._opener = opener
        self._notifications = notifications
        self._presence = presence
        self._tasks = tasks

    async def wait(self, search: Search) -> AsyncGenerator[Booking | Waiting, None]:
        """Yields the search's progress every few seconds, and finally its booking."""
        began, renewing, waiting = time.monotonic(), False, Waiting()
        try:
            with (
                self._notifications.subscribe(search.player.id) as waiter,
                self._presence.holding(search.player.id),
            ):
                while True:
                    found = await self._seating.attempt(
                        partial(self._store.search, search, renewing)
                    )
                    is_resumed, renewing = not renewing, found is not None
                    if found is None:  # Redis has lost it, or its account is banned or gone.
                        await self._entrants.entry_of(search.terms, search.player)
                        continue
                    if isinstance(found, Waiting):
                        waiting = found
                    elif found.secret_hash and is_resumed:
                        await self._try_to_open(found)  # Releases it, if it has ended meanwhile.
                        continue
                    elif found.secret_hash:
                        metrics.QUEUE_WAITS.observe(time.monotonic() - began)
                        yield found
                        return
                    elif await self._try_to_open(found):
                        continue
                    yield waiting
                    await waiter.wait(_until_next_search(search, waiting))
        finally:
            self._tasks.start(self._store.disconnect(search))

    async def keep_dropping_expired(self) -> None:
        while True:
            with suppress(Refused):
                await self._store.drop_expired()
            await asyncio.sleep(_EXPIRY_SECONDS)

    async def _try_to_open(self, booking: Booking) -> bool:
        try:
            await self._opener.open(booking)
        except Refused:
            return False  # The sweep will open it, and notify us.
        return True


def _until_next_search(search: Search, waiting: Waiting) -> float:
    """Each search has a wider rating window, which matters most early on."""
    seconds = min(RENEW_SECONDS, 2 + waiting.waited_ms / 2000)
    due_ms = waiting.penalty_ms or (search.computer_after_ms or 0) - waiting.waited_ms
    return min(seconds, due_ms / 1000 + 0.01) if due_ms > 0 else seconds
