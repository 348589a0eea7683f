"""Notifying a waiting stream when what it shows changes, on whichever matchmaker."""

import asyncio
from collections.abc import Iterator
from contextlib import contextmanager, suppress

from bura_matchmaker.keys import notification_channel
from bura_serving.redis.subscriptions import Subscriptions
from bura_serving.refusals import draining

RENEW_SECONDS = 5


class Waiter:
    def __init__(self, is_draining: bool) -> None:
        self._event = asyncio.Event()
        self._is_notified = False
        self._is_draining = is_draining

    def notify(self, message: bytes | None = None) -> None:
        self._is_notified = True
        self._event.set()

    def wake(self) -> None:
        """Ends the wait, with no notification."""
        self._event.set()

    def drain(self) -> None:
        self._is_draining = True
        self._event.set()

    async def wait(self, seconds: float) -> bool:
        """Returns whether it has been notified since the last wait. Raises while draining."""
        with suppress(TimeoutError):
            async with asyncio.timeout(0 if self._is_draining else seconds):
                await self._event.wait()
        self._event.clear()
        if self._is_draining:
            raise draining()
        was_notified, self._is_notified = self._is_notified, False
        return was_notified


class Notifications:
    def __init__(self, subscriptions: Subscriptions) -> None:
        self._subscriptions = subscriptions
        self._waiters: set[Waiter] = set()
        self._is_draining = False

    def drain(self) -> None:
        self._is_draining = True
        for waiter in self._waiters:
            waiter.drain()

    def notify_all(self) -> None:
        for waiter in self._waiters:
            waiter.notify()

    @contextmanager
    def subscribe(self, account_id_or_code: str) -> Iterator[Waiter]:
        waiter, channel = Waiter(self._is_draining), notification_channel(account_id_or_code)
        self._waiters.add(waiter)
        self._subscriptions.add(channel, waiter.notify)
        try:
            yield waiter
        finally:
            self._waiters.discard(waiter)
            self._subscriptions.remove(channel, waiter.notify)
