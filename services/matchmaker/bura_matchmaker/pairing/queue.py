"""Holding a player's ticket for as long as their stream is open."""

import asyncio
from collections.abc import AsyncGenerator
from contextlib import suppress

from bura_matchmaker.pairing.opener import Opener
from bura_matchmaker.pairing.store import Booking, PairingStore, Search, wake_channel
from bura_serving.refusals import Refused, draining
from bura_serving.tasks import Tasks

RENEW_SECONDS = 5


class Queue:
    def __init__(self, store: PairingStore, opener: Opener, tasks: Tasks) -> None:
        self._store = store
        self._opener = opener
        self._tasks = tasks
        self._alarms: set[asyncio.Event] = set()
        self._is_draining = False

    def drain(self) -> None:
        self._is_draining = True
        for alarm in self._alarms:
            alarm.set()

    async def wait(self, search: Search) -> AsyncGenerator[Booking | int, None]:
        """Yields the milliseconds waited, every few seconds, and last the table."""
        alarm, channel = asyncio.Event(), wake_channel(search.player.id)

        def ring(message: bytes | None) -> None:
            alarm.set()

        self._alarms.add(alarm)
        self._store.subscriptions.add(channel, ring)
        try:
            renewing = False
            while not self._is_draining:
                alarm.clear()
                found = await self._store.search(search, renewing)
                renewing = True
                if isinstance(found, Booking) and found.secret_hash:
                    yield found
                    return
                if isinstance(found, Booking) and await self._opens(found):
                    continue
                yield found if isinstance(found, int) else 0
                with suppress(TimeoutError):
                    async with asyncio.timeout(RENEW_SECONDS):
                        await alarm.wait()
            raise draining()
        finally:
            self._alarms.discard(alarm)
            self._store.subscriptions.remove(channel, ring)
            self._tasks.start(self._store.step_away(search))

    async def _opens(self, booking: Booking) -> bool:
        try:
            await self._opener.open(booking)
        except Refused:
            return False  # The sweep will open it, and wake us.
        return True
