"""Collecting cyclic garbage in steps too short for a player to notice.

Python collects when the number of objects has grown. A busy server replaces objects without adding
any, so nothing is collected for seconds, and then every table's state at once: a stall of most of a
second at 3,000 tables. Nearly all our cycles are gRPC's, and die young.
"""

import asyncio
import gc
import sys
import time

_STEP_SECONDS = 0.05
_STEPS_A_CHECK = 100
_BLOCKS_A_SECOND_OF_WAITING = 4000
"""This holds full collections to about a thousandth of the time."""
_LONGEST_WAIT_SECONDS = 900


async def keep_collecting() -> None:
    """Start it once the process is set up: what exists by then is never looked at again."""
    gc.freeze()
    gc.disable()
    collected_all_at = time.monotonic()
    try:
        while True:
            for _ in range(_STEPS_A_CHECK):
                await asyncio.sleep(_STEP_SECONDS)
                gc.collect(1)
            wait = sys.getallocatedblocks() / _BLOCKS_A_SECOND_OF_WAITING
            if time.monotonic() - collected_all_at >= min(wait, _LONGEST_WAIT_SECONDS):
                gc.collect()
                collected_all_at = time.monotonic()
    finally:
        gc.enable()
