"""Garbage collection on a timer, in pauses too short for a player to notice.

Python collects when the number of objects has grown. A busy server replaces objects without adding
any, so nothing is collected for seconds, and then every table's state at once: a pause of most of a
second at 3,000 tables. Nearly all our cycles are gRPC's, and die young.
"""

import asyncio
import gc
import sys
import time

_STEP_SECONDS = 0.05
_STEPS_PER_CHECK = 100
_BLOCKS_PER_SECOND_OF_INTERVAL = 4000
"""This holds full collections to about a thousandth of the time."""
_MAX_INTERVAL_SECONDS = 900


async def keep_collecting() -> None:
    """Start it once the process is set up: what exists by then is frozen, and never scanned."""
    gc.freeze()
    gc.disable()
    last_full_collection = time.monotonic()
    try:
        while True:
            for _ in range(_STEPS_PER_CHECK):
                await asyncio.sleep(_STEP_SECONDS)
                gc.collect(1)
            interval = sys.getallocatedblocks() / _BLOCKS_PER_SECOND_OF_INTERVAL
            if time.monotonic() - last_full_collection >= min(interval, _MAX_INTERVAL_SECONDS):
                gc.collect()
                last_full_collection = time.monotonic()
    finally:
        gc.enable()
