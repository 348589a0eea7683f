"""The bura command, with a task that shares its CPU time and its longest turn of the event loop.

Both are CPU time, so other load on the machine does not lengthen them.
"""

import asyncio
import os
import time
from pathlib import Path
from typing import Any
from unittest.mock import patch

import numpy as np
import uvloop

from bura_cli.main import main

INTERVAL_SECONDS = 0.002
CPU, LONGEST_TURN, TICKS = range(3)


def figures_of(pid: int, folder: Path, mode: Any = "r+") -> Any:
    return np.memmap(folder / f"{pid}.probe", np.float64, mode, shape=3).data


async def keep_probing() -> None:
    figures = figures_of(os.getpid(), Path.cwd(), "w+")
    while True:
        before = time.thread_time()
        await asyncio.sleep(INTERVAL_SECONDS)
        figures[LONGEST_TURN] = max(figures[LONGEST_TURN], time.thread_time() - before)
        figures[CPU] = time.process_time()
        figures[TICKS] += 1


async def beside_the_probe(work: Any) -> Any:
    probing = asyncio.create_task(keep_probing())
    try:
        return await work
    finally:
        probing.cancel()


if __name__ == "__main__":
    run = uvloop.run
    with patch("uvloop.run", lambda work, **options: run(beside_the_probe(work), **options)):
        main()
