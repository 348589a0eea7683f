"""Work that brings something up to date, so that one run serves all who asked before it began."""

import asyncio
from collections.abc import Awaitable, Callable

from bura_serving.refusals import Refused, players_unavailable
from bura_serving.runtime.tasks import Tasks


class SharedRun:
    def __init__(self, work: Callable[[], Awaitable[None]], tasks: Tasks) -> None:
        self._work = work
        self._tasks = tasks
        self._running = asyncio.Lock()
        self._next: asyncio.Task[None] | None = None

    def request(self) -> asyncio.Task[None]:
        """The run that has yet to begin."""
        self._next = self._next or self._tasks.start(self._run())
        return self._next

    async def wait(self, seconds: float) -> None:
        """Raises if that run is refused, or takes too long. It goes on without its caller."""
        await asyncio.wait([run := self.request()], timeout=seconds)
        if not run.done():
            raise players_unavailable()
        if isinstance(refusal := run.exception(), Refused):
            raise refusal.copy()
        run.result()

    async def _run(self) -> None:
        async with self._running:
            self._next = None
            await self._work()
