"""Garbage collection on a timer, in pauses too short for a player to notice.

Python collects when the number of objects has grown. A busy server replaces objects without adding
any, so nothing is collected for seconds, and then every table's state at once: a pause of a second
at 5,000 tables. Nearly all our cycles are gRPC's, and die young. So a large heap is scanned in full
only if it is more than the work in hand explains.
"""

import asyncio
import gc
import sys
import time

_STEP_SECONDS = 0.2
_STEPS_PER_CHECK = 25
_BLOCKS_PER_SECOND_OF_INTERVAL = 4000
"""This holds full collections to about a thousandth of the time."""
_MAX_INTERVAL_SECONDS = 900
_SMALL_HEAP_BLOCKS = 100_000
"""Scanning this many takes a few tens of milliseconds."""
_CACHE_BLOCKS = 400_000
"""More than a service's bounded caches hold when they are full."""
_BLOCKS_PER_TASK = 150
"""About twice what a table holds for each task of its streams."""


async def keep_collecting() -> None:
    """Start it once the process is set up: what exists by then is frozen, and never scanned."""
    gc.freeze()
    gc.disable()
    frozen_blocks, last_considered = sys.getallocatedblocks(), time.monotonic()
    try:
        while True:
            for _ in range(_STEPS_PER_CHECK):
                await asyncio.sleep(_STEP_SECONDS)
                gc.collect(1)
            blocks = sys.getallocatedblocks()
            interval = min(blocks / _BLOCKS_PER_SECOND_OF_INTERVAL, _MAX_INTERVAL_SECONDS)
            if time.monotonic() - last_considered >= interval:
                if _is_worth_scanning(blocks - frozen_blocks):
                    gc.collect()
                last_considered = time.monotonic()
    finally:
        gc.enable()


def _is_worth_scanning(blocks: int) -> bool:
    if blocks <= _SMALL_HEAP_BLOCKS:
        return True
    return blocks > _CACHE_BLOCKS + _BLOCKS_PER_TASK * len(asyncio.all_tasks())
