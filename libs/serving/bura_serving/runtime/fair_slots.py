"""A few slots for costly work, with a bounded queue that no one caller can take over."""

import asyncio
from collections import deque
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager

from bura_serving.refusals import Refused

_Queues = dict[str, deque[asyncio.Future[None]]]
"""By caller, in round-robin order."""


class FairSlots:
    """The lowest priority number goes first. Within one, callers take turns."""

    def __init__(
        self, count: int, most_waiting: int, shed: Callable[[int], Refused], priorities: int = 1
    ) -> None:
        self.idle = count
        self.waiting = 0
        self._most_waiting = most_waiting
        self._shed = shed
        self._by_priority: list[_Queues] = [{} for _ in range(priorities)]

    @asynccontextmanager
    async def holding(self, caller: str, priority: int = 0) -> AsyncIterator[None]:
        if self.idle:
            self.idle -= 1
        else:
            await self._wait(caller, priority)
        try:
            yield
        finally:
            self._release()

    async def _wait(self, caller: str, priority: int) -> None:
        if self.waiting >= self._most_waiting:
            self._make_room(caller, priority)
        queues, turn = self._by_priority[priority], asyncio.get_running_loop().create_future()
        queues.setdefault(caller, deque()).append(turn)
        self.waiting += 1
        try:
            await turn
        except asyncio.CancelledError:
            if turn in queues.get(caller, ()):
                self._remove(queues, caller, turn)
            elif not turn.cancelled() and not turn.exception():
                self._release()
            raise

    def _make_room(self, caller: str, priority: int) -> None:
        """Sheds the newest work of whoever has the most that is least urgent: perhaps this."""
        lowest = max(level for level, queues in enumerate(self._by_priority) if queues)
        queues = self._by_priority[lowest]
        greediest = max(queues, key=lambda each: len(queues[each]))
        has_more = len(queues[greediest]) > len(queues.get(caller, ())) + 1
        if lowest < priority or (lowest == priority and not has_more):
            raise self._shed(priority)
        self._remove(queues, greediest, turn := queues[greediest][-1])
        if not turn.done():
            turn.set_exception(self._shed(lowest))

    def _release(self) -> None:
        for queues in self._by_priority:
            while queues:
                caller = next(iter(queues))
                queues[caller] = queues.pop(caller)
                self._remove(queues, caller, turn := queues[caller][0])
                if not turn.done():
                    turn.set_result(None)
                    return
        self.idle += 1

    def _remove(self, queues: _Queues, caller: str, turn: asyncio.Future[None]) -> None:
        queues[caller].remove(turn)
        self.waiting -= 1
        if not queues[caller]:
            del queues[caller]
