"""Long computations on the event loop, in slices short enough that nothing else waits for them."""

import asyncio
import time
from collections.abc import Iterable, Iterator
from typing import TypeVar
from weakref import WeakKeyDictionary

T = TypeVar("T")

_SLICE_SECONDS = 0.002

_turns: WeakKeyDictionary[asyncio.AbstractEventLoop, asyncio.Lock] = WeakKeyDictionary()


async def in_slices(items: Iterable[T]) -> list[T]:
    """`list(items)`. After its first slice it takes turns with all other such work, so that an
    iteration of the loop runs one slice however many are waiting."""
    source = iter(items)
    results: list[T] = []
    if _take_a_slice(source, results):
        return results
    turn = _turns.setdefault(asyncio.get_running_loop(), asyncio.Lock())
    while True:
        async with turn:
            await asyncio.sleep(0)
            if _take_a_slice(source, results):
                return results


def _take_a_slice(source: Iterator[T], results: list[T]) -> bool:
    """Returns whether it reached the end."""
    until = time.perf_counter() + _SLICE_SECONDS
    for item in source:
        results.append(item)
        if time.perf_counter() > until:
            return False
    return True
