"""A lock that can be left things to do."""

import asyncio
from collections.abc import Callable


class Turnstile:
    def __init__(self) -> None:
        self.deferred: list[Callable[[], None]] = []
        self._lock = asyncio.Lock()

    def when_free(self, act: Callable[[], None]) -> None:
        """At once, or as the holder leaves and before anyone else can enter."""
        if self._lock.locked():
            self.deferred.append(act)
        else:
            act()

    async def __aenter__(self) -> None:
        await self._lock.acquire()

    async def __aexit__(self, *error: object) -> None:
        self._lock.release()
        while self.deferred:
            self.deferred.pop(0)()
