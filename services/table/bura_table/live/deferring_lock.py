"""A lock that runs queued callbacks when it is released."""

import asyncio
from collections.abc import Callable

from bura_serving.runtime.tasks import report_failure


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
            try:
                self.deferred.pop(0)()
            except Exception as error:  # It is no fault of the holder, whose work is done.
                report_failure(error)
