"""Searches run on threads, off the event loop, and their CPU is charged to an account."""

import asyncio
import math
import time
from collections.abc import Callable, Generator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from functools import partial
from typing import Any, TypeAlias, TypeVar

from bura_coach import metrics
from bura_coach.engine.knowledge.beliefs import ShouldStop
from bura_coach.workers.fair_queue import FairQueue, Job, Priority
from bura_serving.refusals import Reason, Refused
from bura_serving.runtime.budgets import Budgets
from bura_serving.runtime.cpu import thread_cpu
from bura_serving.tracing.spans import traced_step

T = TypeVar("T")
Steps: TypeAlias = Generator[None, None, T]
"""Long work, which yields wherever it can give its worker up."""


@dataclass(eq=False, kw_only=True)
class _Work(Job):
    steps: Steps[Any]
    result: asyncio.Future[Any]

    def take_step(self) -> tuple[float, Exception | None]:
        """Returns the CPU that it took, and what ended the work if anything did."""
        began = thread_cpu()
        with metrics.WORK_SECONDS.labels(self.priority.name.lower()).time():
            try:
                next(self.steps)
            except Exception as end:
                return thread_cpu() - began, end
        return thread_cpu() - began, None


class Workers:
    """Cost refuses nothing here: over its budget an account waits, and its computers hurry."""

    def __init__(self, count: int, most_waiting: int, budgets: Budgets) -> None:
        self.busy = 0
        self.percent_compiled: int | None = None
        """Set while the kernel is being compiled. All work is refused until then."""
        self._count = count
        self._budgets = budgets
        self._queue: FairQueue[_Work] = FairQueue(most_waiting)
        self._threads = ThreadPoolExecutor(count, "coach")
        self._refill: asyncio.TimerHandle | None = None
        metrics.WORKERS.set(count)
        metrics.QUEUED.set_function(lambda: self.waiting)
        metrics.BUSY.set_function(lambda: self.busy)
        for priority in Priority:
            metrics.SHED.labels(priority.name.lower())

    @property
    def waiting(self) -> int:
        return len(self._queue)

    @property
    def idle(self) -> int:
        return self._count - self.busy

    async def run(
        self,
        work: Callable[[ShouldStop], T],
        account: str,
        priority: Priority,
        deadline: float = math.inf,
    ) -> T:
        def one_step(should_stop: ShouldStop) -> Steps[T]:
            yield from ()
            return work(should_stop)

        return await self.run_in_steps(one_step, account, priority, deadline)

    async def run_in_steps(
        self,
        work: Callable[[ShouldStop], Steps[T]],
        account: str,
        priority: Priority,
        deadline: float = math.inf,
    ) -> T:
        """`work` is told to stop at the deadline, on the monotonic clock, or if nobody waits."""
        if (percent := self.percent_compiled) is not None:
            sentence = f"The coach is getting ready, and is {percent}% done. This happens once."
            raise Refused(Reason.COACH_STARTING, sentence, 1, {"percent": str(percent)})
        result: asyncio.Future[T] = asyncio.get_running_loop().create_future()
        steps = work(lambda: job.is_hurried or result.done() or time.monotonic() > deadline)
        job: _Work = _Work(account=account, priority=priority, steps=steps, result=result)
        if priority is Priority.COMPUTER_MOVE:
            job.due_at = (time.monotonic() + deadline) / 2
        if (shed := self._queue.add(job)) and not shed.result.done():
            metrics.SHED.labels(shed.priority.name.lower()).inc()
            sentence = "The coach is busy. Ask again in a moment."
            shed.result.set_exception(Refused(Reason.COACH_FULL, sentence, retry_after=1))
        self._fill_workers()
        try:
            with traced_step("search", "INTERNAL"):
                return await result
        finally:
            self._queue.discard(job)

    def stop(self) -> None:
        self._threads.shutdown(cancel_futures=True)

    def _fill_workers(self) -> None:
        loop = asyncio.get_running_loop()
        if self._refill:
            self._refill.cancel()
        while self.busy < self._count:
            if not (job := self._queue.take(time.monotonic(), self._budgets.is_over)):
                if waits := [self._budgets.seconds_over(each) for each in self._queue.accounts]:
                    self._refill = loop.call_later(min(waits), self._fill_workers)
                return
            self.busy += 1
            step = loop.run_in_executor(self._threads, job.take_step)
            step.add_done_callback(partial(self._after_step, job))

    def _after_step(self, job: _Work, step: asyncio.Future[tuple[float, Exception | None]]) -> None:
        cpu_seconds, end = step.result()
        self.busy -= 1
        self._queue.charge(job.account, cpu_seconds)
        self._budgets.charge(job.account, cpu_seconds)
        if not job.result.done():
            if end is None:
                self._queue.put_back(job)
            elif isinstance(end, StopIteration):
                job.result.set_result(end.value)
            else:
                job.result.set_exception(end)
        self._fill_workers()
