"""Notifying a waiting stream when what it shows changes, on whichever matchmaker."""

import asyncio
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress

from bura_matchmaker.keys import notification_channel
from bura_serving.redis.subscriptions import Subscriptions
from bura_serving.refusals import draining

RENEW_SECONDS = 5
_INTERVAL_SECONDS, _BURST_SECONDS = 0.1, 1


class Waiter:
    def __init__(self, is_draining: bool) -> None:
        self.notified_at = time.monotonic()
        """A read that began after this has all that the waiter has been told of."""
        self._event = asyncio.Event()
        self._is_notified = False
        self._is_draining = is_draining

    def notify(self) -> None:
        self._is_notified, self.notified_at = True, time.monotonic()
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


class _Channel:
    """Others decide how often an account is notified, so past a burst its notifications are merged
    into ten a second. The last is always delivered."""

    def __init__(self) -> None:
        self.waiters: set[Waiter] = set()
        self._next_at = 0.0
        self._is_due = False

    def receive(self, message: bytes | None) -> None:
        if not self._is_due:
            now = time.monotonic()
            due_at = max(self._next_at, now - _BURST_SECONDS)
            self._is_due, self._next_at = True, due_at + _INTERVAL_SECONDS
            asyncio.get_running_loop().call_later(max(0, due_at - now), self._deliver)

    def _deliver(self) -> None:
        self._is_due = False
        for waiter in self.waiters:
            waiter.notify()


class Notifications:
    def __init__(self, subscriptions: Subscriptions) -> None:
        self._subscriptions = subscriptions
        self._channels: dict[str, _Channel] = {}
        self._is_draining = False

    def drain(self) -> None:
        self._is_draining = True
        for channel in self._channels.values():
            for waiter in channel.waiters:
                waiter.drain()

    def notify_all(self) -> None:
        for channel in self._channels.values():
            channel.receive(None)

    @contextmanager
    def subscribe(self, account_id_or_code: str) -> Iterator[Waiter]:
        waiter, name = Waiter(self._is_draining), notification_channel(account_id_or_code)
        if name not in self._channels:
            self._channels[name] = _Channel()
            self._subscriptions.add(name, self._channels[name].receive)
        channel = self._channels[name]
        channel.waiters.add(waiter)
        try:
            yield waiter
        finally:
            channel.waiters.remove(waiter)
            if not channel.waiters:
                del self._channels[name]
                self._subscriptions.remove(name, channel.receive)
