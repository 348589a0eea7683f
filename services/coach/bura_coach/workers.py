"""Searches run on threads, off the event loop, the most urgent first."""

import asyncio
import threading
import time
from collections import deque
from collections.abc import AsyncIterator, Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import asynccontextmanager, suppress
from enum import IntEnum
from typing import TypeVar

from bura_coach import metrics
from bura_coach.engine.search import ShouldStop
from bura_serving.refusals import Reason, Refused

T = TypeVar("T")


class Priority(IntEnum):
    COMPUTER_MOVE = 0
    ADVICE = 1
    REVIEW = 2


def _shed(priority: Priority) -> Refused:
    metrics.SHED.labels(priority.name.lower()).inc()
    return Refused(Reason.COACH_FULL, "The coach is busy. Ask again in a moment.", retry_after=1)


class Workers:
    def __init__(self, count: int, most_waiting: int) -> None:
        self.count = count
        self._idle = count
        self._most_waiting = most_waiting
        self._threads = ThreadPoolExecutor(count, "coach")
        self._queues: list[deque[asyncio.Future[None]]] = [deque() for _ in Priority]
        metrics.WORKERS.set(count)
        metrics.QUEUED.set_function(lambda: self.waiting)
        metrics.BUSY.set_function(lambda: self.busy)
        for priority in Priority:
            metrics.SHED.labels(priority.name.lower())

    @property
    def waiting(self) -> int:
        return sum(map(len, self._queues))

    @property
    def busy(self) -> int:
        return self.count - self._idle

    async def run(self, work: Callable[[ShouldStop], T], priority: Priority, deadline: float) -> T:
        """`work` is told to stop at the deadline, on the monotonic clock, or if nobody waits."""
        abandoned = threading.Event()
        async with self._turn(priority):
            job = asyncio.wrap_future(
                self._threads.submit(
                    work, lambda: abandoned.is_set() or time.monotonic() > deadline
                )
            )
            try:
                return await asyncio.shield(job)
            except asyncio.CancelledError:
                abandoned.set()
                await asyncio.gather(job, return_exceptions=True)  # Its thread is not free yet.
                raise

    def stop(self) -> None:
        self._threads.shutdown(cancel_futures=True)

    @asynccontextmanager
    async def _turn(self, priority: Priority) -> AsyncIterator[None]:
        if self._idle:
            self._idle -= 1
        else:
            await self._wait(priority)
        try:
            with metrics.WORK_SECONDS.labels(priority.name.lower()).time():
                yield
        finally:
            self._pass_turn_on()

    async def _wait(self, priority: Priority) -> None:
        if self.waiting >= self._most_waiting:
            less_urgent = [other for other in Priority if other > priority and self._queues[other]]
            if not less_urgent:
                raise _shed(priority)
            if not (shed := self._queues[less_urgent[-1]].pop()).done():
                shed.set_exception(_shed(less_urgent[-1]))
        turn = asyncio.get_running_loop().create_future()
        self._queues[priority].append(turn)
        try:
            await turn
        except asyncio.CancelledError:
            with suppress(ValueError):
                self._queues[priority].remove(turn)
            if turn.done() and not turn.cancelled() and not turn.exception():
                self._pass_turn_on()
            raise

    def _pass_turn_on(self) -> None:
        for queue in self._queues:
            while queue:
                if not (turn := queue.popleft()).done():
                    turn.set_result(None)
                    return
        self._idle += 1
