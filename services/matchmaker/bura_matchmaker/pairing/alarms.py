"""Waking a waiting stream when its ticket or invitation changes, on whichever matchmaker."""

import asyncio
from collections.abc import Awaitable, Callable, Iterator
from contextlib import contextmanager, suppress

from bura_matchmaker.pairing.store import wake_channel
from bura_serving.redis.subscriptions import Subscriptions
from bura_serving.refusals import draining

RENEW_SECONDS = 5

Sleep = Callable[[float], Awaitable[None]]


class Alarms:
    def __init__(self, subscriptions: Subscriptions) -> None:
        self._subscriptions = subscriptions
        self._alarms: set[asyncio.Event] = set()
        self._is_draining = False

    def drain(self) -> None:
        self._is_draining = True
        for alarm in self._alarms:
            alarm.set()

    @contextmanager
    def listening(self, account_id_or_code: str) -> Iterator[Sleep]:
        """Gives a sleep that any change since the last one cuts short. Draining raises from it."""
        alarm, channel = asyncio.Event(), wake_channel(account_id_or_code)

        def ring(message: bytes | None) -> None:
            alarm.set()

        async def sleep(seconds: float) -> None:
            with suppress(TimeoutError):
                async with asyncio.timeout(0 if self._is_draining else seconds):
                    await alarm.wait()
            alarm.clear()
            if self._is_draining:
                raise draining()

        self._alarms.add(alarm)
        self._subscriptions.add(channel, ring)
        try:
            yield sleep
        finally:
            self._alarms.discard(alarm)
            self._subscriptions.remove(channel, ring)
