"""Running a command's asynchronous part, so that Ctrl-C and SIGTERM both let it clean up."""

import asyncio
import resource
import signal
import sys
from collections.abc import Coroutine
from contextlib import suppress
from typing import Any

import uvloop

from bura_cli.failure import Failure
from bura_serving.errors import CannotStart
from bura_serving.runtime.event_loop import ServingLoop


def run(work: Coroutine[Any, Any, None], status_if_stopped: int = 130) -> None:
    async def until_signalled() -> bool:
        task = asyncio.create_task(work)

        def stop() -> None:
            if not task.cancelling():  # A second signal would cut the clean-up short.
                task.cancel()

        for number in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP):
            if number is not signal.SIGHUP or signal.getsignal(number) is not signal.SIG_IGN:
                asyncio.get_running_loop().add_signal_handler(number, stop)
        await asyncio.wait([task])
        if not task.cancelled():
            task.result()
        return task.cancelled()

    allow_many_connections()
    try:
        was_stopped = uvloop.run(until_signalled(), loop_factory=ServingLoop)
    except CannotStart as error:
        raise Failure(str(error)) from None
    if was_stopped:
        sys.exit(status_if_stopped)


def allow_many_connections() -> None:
    _, most = resource.getrlimit(resource.RLIMIT_NOFILE)
    with suppress(ValueError, OSError):
        resource.setrlimit(resource.RLIMIT_NOFILE, (most, most))
