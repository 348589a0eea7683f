"""A lock that runs queued callbacks when it is released."""

import asyncio
from collections.abc import Callable


class DeferringLock:
    def __init__(self) -> None:
        self.deferred: list[Callable[[], None]] = []
        self._lock = asyncio.Lock()

    def call_when_free(self, callback: Callable[[], None]) -> None:
        """Calls it now if the lock is free, or else on release, before the next holder runs."""
        if self._lock.locked():
            self.deferred.append(callback)
        else:
            callback()

    async def __aenter__(self) -> None:
        await self._lock.acquire()

    async def __aexit__(self, *error: object) -> None:
        self._lock.release()
        while self.deferred:
            self.deferred.pop(0)()
