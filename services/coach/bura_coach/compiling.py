"""Compiling the kernel in a process of its own, where it holds no lock that a server needs."""

import asyncio
import os
import sys
from collections.abc import Callable
from contextlib import suppress
from typing import Any

from numba.core import event
from numba.core.dispatcher import Dispatcher

from bura_coach.engine import kernel
from bura_coach.engine.warm_up import warm_up


async def compile_apart(on_progress: Callable[[int], None]) -> None:
    """Fills the kernel's cache. `on_progress` is given the percentage of its functions so far."""
    child = await asyncio.create_subprocess_exec(
        *(sys.executable, "-m", __name__),
        stdin=asyncio.subprocess.DEVNULL,
        stdout=asyncio.subprocess.PIPE,
        stderr=asyncio.subprocess.DEVNULL,  # If it fails, so will the caller's own warm-up.
    )
    assert child.stdout
    try:
        async for line in child.stdout:
            on_progress(int(line))
    finally:
        with suppress(ProcessLookupError):
            child.kill()
        await child.wait()


class _ProgressPrinter(event.Listener):
    def __init__(self) -> None:
        self._all = {
            value
            for name, module in list(sys.modules.items())
            if name.startswith(kernel.__name__)
            for value in vars(module).values()
            if isinstance(value, Dispatcher)
        }
        self._done: set[Dispatcher] = set()

    def on_start(self, _: Any) -> None:
        pass

    def on_end(self, compiled: Any) -> None:
        self._done |= self._all & {compiled.data["dispatcher"]}
        print(min(99, 100 * len(self._done) // len(self._all)), flush=True)


if __name__ == "__main__":
    os.nice(10)
    events: Any = event
    with events.install_listener("numba:compile", _ProgressPrinter()):
        warm_up()
