"""Measuring the CPU that is used for a caller, on the event loop and on other threads.

The bill travels in a context variable, so the tasks and threads that a call starts are on it too.
`Tasks.start` gives its work an empty context, and that work is the server's own.
"""

import asyncio
import gc
import math
import threading
import time
from collections.abc import Callable, Coroutine, Generator, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import AbstractContextManager, contextmanager, nullcontext, suppress
from contextvars import Context, ContextVar
from typing import Any, ParamSpec, TypeVar

from bura_serving.refusals import Refused
from bura_serving.runtime.budgets import Budgets

Arguments = ParamSpec("Arguments")
T = TypeVar("T")


class Bill:
    """What one call has cost, and who pays. With no budgets it only counts."""

    __slots__ = ("account", "budgets", "free_seconds", "is_throttled", "seconds")

    def __init__(
        self, budgets: Budgets | None = None, account: str = "", is_throttled: bool = True
    ) -> None:
        self.budgets = budgets
        self.account = account
        self.seconds = 0.0
        self.free_seconds = 0.0
        """The server pays for this much first."""
        self.is_throttled = is_throttled
        """False for a player's own moves and seat, which are charged but do not wait."""

    def add(self, seconds: float) -> None:
        self.seconds += seconds
        if self.budgets and self.seconds > self.free_seconds:
            self.budgets.charge(self.account, min(seconds, self.seconds - self.free_seconds))

    def waive(self) -> None:
        """For work that a limit of its own has let through. The server pays for all of it."""
        if self.budgets:
            self.budgets.charge(self.account, -self.chargeable_seconds)
        self.free_seconds = math.inf

    @property
    def chargeable_seconds(self) -> float:
        return max(0.0, self.seconds - self.free_seconds)

    def deposit(self) -> AbstractContextManager[None]:
        if self.budgets and self.is_throttled:
            return self.budgets.deposit(self.account)
        return nullcontext()

    @property
    def is_over(self) -> bool:
        return self.budgets is not None and self.budgets.is_over(self.account)

    async def wait(self) -> None:
        if self.budgets:
            await self.budgets.wait(self.account)

    async def wait_briefly(self) -> None:
        """For what is answered in any case."""
        with suppress(Refused):
            await self.admit()

    async def admit(self) -> None:
        if self.budgets:
            await self.budgets.admit(self.account)


current_bill: ContextVar[Bill | None] = ContextVar("current_bill", default=None)


def is_over_budget() -> bool:
    return (bill := current_bill.get()) is not None and bill.is_over


async def within_budget() -> None:
    """Pauses the current caller while it is over its budget. Hold no lock that others need."""
    if bill := current_bill.get():
        await bill.wait()


async def billed(work: Coroutine[Any, Any, T], bill: Bill | None) -> T:
    """With no bill nobody pays, not even the current caller."""
    outer = current_bill.get()
    current_bill.set(bill)
    try:
        return await _MeteredSteps(work, bill or Bill())
    finally:
        current_bill.set(outer)


class _Clock(threading.local):
    settled = 0.0
    """Seconds of this thread's CPU that are on a bill already, or are the collector's."""
    collecting_since = 0.0


_clock = _Clock()


def thread_cpu() -> float:
    """This thread's CPU clock. It stands still during garbage collection, and during work that is
    on a bill of its own."""
    return time.thread_time() - _clock.settled


@contextmanager
def unbilled() -> Iterator[None]:
    """For work that others cause, such as telling a move to its spectators. It must not await."""
    began = thread_cpu()
    try:
        yield
    finally:
        _clock.settled += thread_cpu() - began


def _skip_collection(phase: str, _: object) -> None:
    if phase == "start":
        _clock.collecting_since = time.thread_time()
    else:
        _clock.settled += time.thread_time() - _clock.collecting_since


gc.callbacks.append(_skip_collection)


def _run_on(bill: Bill, work: Callable[..., T], *arguments: Any) -> T:
    began = thread_cpu()
    try:
        return work(*arguments)
    finally:
        del arguments  # An error that is thrown in keeps this frame: a reference cycle.
        spent = thread_cpu() - began
        _clock.settled += spent
        bill.add(spent)


class _MeteredSteps(Coroutine[Any, Any, T]):
    """A coroutine whose every step, from one suspension to the next, goes on a bill."""

    __slots__ = ("_bill", "_work")

    def __init__(self, work: Coroutine[Any, Any, T], bill: Bill) -> None:
        self._work = work
        self._bill = bill

    def send(self, value: Any = None) -> Any:
        return _run_on(self._bill, self._work.send, value)

    __next__ = send

    def throw(self, *error: Any) -> Any:
        try:
            return _run_on(self._bill, self._work.throw, *error)
        finally:
            del error  # Its traceback keeps this frame: a reference cycle.

    def close(self) -> None:
        self._work.close()

    def __await__(self) -> Generator[Any, Any, T]:
        return self

    def __getattr__(self, name: str) -> Any:
        """asyncio and anyio look at a task's `cr_frame` and the like."""
        return getattr(self._work, name)


class MeteredThreads(ThreadPoolExecutor):
    """Its work goes on the bill of whoever submits it."""

    def submit(
        self, work: Callable[Arguments, T], /, *args: Arguments.args, **kwargs: Arguments.kwargs
    ) -> Future[T]:
        if bill := current_bill.get():
            return super().submit(_run_on, bill, lambda: work(*args, **kwargs))
        return super().submit(work, *args, **kwargs)


def meter_this_loop() -> None:
    """From now on a task, or `asyncio.to_thread`, goes on the bill of whoever starts it."""
    loop = asyncio.get_running_loop()
    if loop.get_task_factory() is not _metered_task:
        loop.set_task_factory(_metered_task)
        loop.set_default_executor(MeteredThreads())


def _metered_task(
    loop: asyncio.AbstractEventLoop, work: Any, context: Context | None = None, **options: Any
) -> asyncio.Task[Any]:
    if bill := current_bill.get() if context is None else context.get(current_bill):
        work = _MeteredSteps(work, bill)
    return asyncio.Task(work, loop=loop, context=context, **options)
