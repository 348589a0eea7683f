"""Long computations on the event loop, in slices short enough that nothing else waits for them.

A move needs many iterations of the loop, and would meet a slice in each. So the loop rests between
slices, however many callers have such work.
"""

import asyncio
import time
from collections.abc import Iterable, Iterator
from typing import TypeVar
from weakref import WeakKeyDictionary

from bura_serving.runtime.cpu import within_budget

T = TypeVar("T")

_SLICE_SECONDS, _CALLERS_SLICE_SECONDS, _REST_SECONDS = 0.002, 0.0005, 0.001

_turns: WeakKeyDictionary[asyncio.AbstractEventLoop, asyncio.Lock] = WeakKeyDictionary()


async def in_slices(items: Iterable[T]) -> list[T]:
    """`list(items)`. After its first slice it takes turns with all other such work."""
    source = iter(items)
    results: list[T] = []
    while not _take_a_slice(source, results, _SLICE_SECONDS):
        await _rest()
    return results


async def at_callers_pace(items: Iterable[T]) -> list[T]:
    """The same, for work that only its caller waits for. It pauses while they are over budget."""
    source = iter(items)
    results: list[T] = []
    while not _take_a_slice(source, results, _CALLERS_SLICE_SECONDS):
        await within_budget()
        await _rest()
    return results


async def _rest() -> None:
    async with _turns.setdefault(asyncio.get_running_loop(), asyncio.Lock()):
        await asyncio.sleep(_REST_SECONDS)


def _take_a_slice(source: Iterator[T], results: list[T], seconds: float) -> bool:
    """Returns whether it reached the end."""
    until = time.perf_counter() + seconds
    for item in source:
        results.append(item)
        if time.perf_counter() > until:
            return False
    return True
