"""Notifying a waiting stream when its ticket or invitation changes, on whichever matchmaker."""

import asyncio
from collections.abc import Awaitable, Callable, Iterator
from contextlib import contextmanager, suppress

from bura_matchmaker.pairing.store import notification_channel
from bura_serving.redis.subscriptions import Subscriptions
from bura_serving.refusals import draining

RENEW_SECONDS = 5

Wait = Callable[[float], Awaitable[None]]


class Notifications:
    def __init__(self, subscriptions: Subscriptions) -> None:
        self._subscriptions = subscriptions
        self._events: set[asyncio.Event] = set()
        self._is_draining = False

    def drain(self) -> None:
        self._is_draining = True
        for event in self._events:
            event.set()

    @contextmanager
    def subscribe(self, account_id_or_code: str) -> Iterator[Wait]:
        """Yields a wait with a timeout, which ends once notified, and raises while draining."""
        event, channel = asyncio.Event(), notification_channel(account_id_or_code)

        def on_notification(message: bytes | None) -> None:
            event.set()

        async def wait(seconds: float) -> None:
            with suppress(TimeoutError):
                async with asyncio.timeout(0 if self._is_draining else seconds):
                    await event.wait()
            event.clear()
            if self._is_draining:
                raise draining()

        self._events.add(event)
        self._subscriptions.add(channel, on_notification)
        try:
            yield wait
        finally:
            self._events.discard(event)
            self._subscriptions.remove(channel, on_notification)
