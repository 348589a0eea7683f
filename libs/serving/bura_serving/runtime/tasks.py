"""Background tasks that are strongly referenced, logged if they fail, and cancelled together."""

import asyncio
import contextvars
from collections.abc import Callable, Coroutine
from typing import Any

import structlog

from bura_serving import metrics
from bura_serving.refusals import Refused

log = structlog.get_logger()

Loop = Callable[[], Coroutine[Any, Any, None]]

_FIRST_BACKOFF_SECONDS, _STEADY_SECONDS = 0.05, 5
_FAILURES_OF_A_CRASH_LOOP = 6

_crash_looping: set[object] = set()


class Tasks:
    def __init__(self) -> None:
        self._running: set[asyncio.Task[None]] = set()

    def __len__(self) -> int:
        return len(self._running)

    def start(self, work: Coroutine[Any, Any, None]) -> asyncio.Task[None]:
        """`Refused` ends it quietly: start only work that something else will retry."""
        task = asyncio.create_task(work, context=contextvars.Context())
        self._running.add(task)
        task.add_done_callback(self._finished)
        return task

    def keep_running(self, loop: Loop) -> asyncio.Task[None]:
        """For work that must go on for the life of the process: it is restarted if it fails."""
        return self.start(_restarting(loop))

    async def stop(self) -> None:
        while self._running:
            for task in self._running:
                task.cancel()
            await asyncio.wait(self._running, timeout=0.1)

    def _finished(self, task: asyncio.Task[None]) -> None:
        self._running.discard(task)
        error = None if task.cancelled() else task.exception()
        if error and not isinstance(error, Refused):
            report_failure(error)


def report_failure(error: BaseException, **where: object) -> None:
    metrics.BACKGROUND_FAILURES.inc()
    log.error("background work failed", exc_info=error, **where)


def every_loop_runs() -> bool:
    return not _crash_looping


async def _restarting(loop: Loop) -> None:
    failures, identity = 0, object()
    while True:
        # A run that lasts counts as recovery.
        steady = asyncio.get_running_loop().call_later(
            _STEADY_SECONDS, _crash_looping.discard, identity
        )
        try:
            return await loop()
        except Exception as error:
            report_failure(error)
            failures = failures + 1 if asyncio.get_running_loop().time() < steady.when() else 1
        finally:
            steady.cancel()
            _crash_looping.discard(identity)
        if failures >= _FAILURES_OF_A_CRASH_LOOP:
            _crash_looping.add(identity)
        try:
            await asyncio.sleep(
                min(_FIRST_BACKOFF_SECONDS * 2 ** min(failures, 10), _STEADY_SECONDS)
            )
        except asyncio.CancelledError:
            _crash_looping.discard(identity)
            raise
