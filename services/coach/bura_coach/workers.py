"""Searches run on threads, off the event loop, the most urgent first."""

import asyncio
import threading
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from enum import IntEnum
from typing import TypeVar

from bura_coach import metrics
from bura_coach.engine.knowledge.beliefs import ShouldStop
from bura_serving.refusals import Reason, Refused
from bura_serving.runtime.fair_slots import FairSlots

T = TypeVar("T")


class Priority(IntEnum):
    COMPUTER_MOVE = 0
    ADVICE = 1
    REVIEW = 2


def _shed(priority: int) -> Refused:
    metrics.SHED.labels(Priority(priority).name.lower()).inc()
    return Refused(Reason.COACH_FULL, "The coach is busy. Ask again in a moment.", retry_after=1)


class Workers:
    def __init__(self, count: int, most_waiting: int) -> None:
        self.count = count
        self._slots = FairSlots(count, most_waiting, _shed, len(Priority))
        self._threads = ThreadPoolExecutor(count, "coach")
        metrics.WORKERS.set(count)
        metrics.QUEUED.set_function(lambda: self.waiting)
        metrics.BUSY.set_function(lambda: self.busy)
        for priority in Priority:
            metrics.SHED.labels(priority.name.lower())

    @property
    def waiting(self) -> int:
        return self._slots.waiting

    @property
    def busy(self) -> int:
        return self.count - self._slots.idle

    async def run(
        self, work: Callable[[ShouldStop], T], priority: Priority, deadline: float, caller: str = ""
    ) -> T:
        """`work` is told to stop at the deadline, on the monotonic clock, or if nobody waits."""
        abandoned = threading.Event()
        async with self._slots.holding(caller, priority):
            with metrics.WORK_SECONDS.labels(priority.name.lower()).time():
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
