"""Garbage collection on a timer, in pauses too short for a player to notice.

Python collects when the number of objects has grown. A busy server replaces objects without adding
any, so nothing is collected for seconds, and then every table's state at once: a pause of a second
at 5,000 tables. Nearly all our cycles are gRPC's, and die young. So a large heap is scanned in full
only if it is more than the work in hand explains.
"""

import asyncio
import gc
import sys
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

_STEP_SECONDS = 0.2
FULL_COLLECTION_SECONDS = 120
"""How often one is considered."""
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
    loop, frozen_blocks = asyncio.get_running_loop(), sys.getallocatedblocks()
    try:
        while True:
            began = loop.time()
            while loop.time() - began < FULL_COLLECTION_SECONDS:
                await asyncio.sleep(_STEP_SECONDS)
                gc.collect(1)
            if _is_worth_scanning(sys.getallocatedblocks() - frozen_blocks):
                gc.collect()
    finally:
        gc.unfreeze()
        gc.enable()


@asynccontextmanager
async def collecting() -> AsyncIterator[None]:
    task = asyncio.create_task(keep_collecting())
    try:
        yield
    finally:
        task.cancel()
        await asyncio.wait([task])


def _is_worth_scanning(blocks: int) -> bool:
    if blocks <= _SMALL_HEAP_BLOCKS:
        return True
    return blocks > _CACHE_BLOCKS + _BLOCKS_PER_TASK * len(asyncio.all_tasks())
