"""Long computations on the event loop, in slices short enough that nothing else waits for them."""

import asyncio
import time
from collections.abc import Iterable, Iterator
from typing import TypeVar
from weakref import WeakKeyDictionary

from bura_serving.runtime.cpu import within_budget

T = TypeVar("T")

_SLICE_SECONDS = 0.002
_CALLERS_SLICE_SECONDS, _REST_SECONDS = 0.0005, 0.001

_turns: WeakKeyDictionary[asyncio.AbstractEventLoop, asyncio.Lock] = WeakKeyDictionary()
_callers_turns: WeakKeyDictionary[asyncio.AbstractEventLoop, asyncio.Lock] = WeakKeyDictionary()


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


async def at_callers_pace(items: Iterable[T]) -> list[T]:
    """`list(items)`, for work that only its caller waits for. It pauses while they are over budget.

    A move needs many iterations of the loop, and would meet a slice in each. So the loop rests
    between slices, however many callers have such work.
    """
    source = iter(items)
    results: list[T] = []
    while not _take_a_slice(source, results, _CALLERS_SLICE_SECONDS):
        await within_budget()
        async with _callers_turns.setdefault(asyncio.get_running_loop(), asyncio.Lock()):
            await asyncio.sleep(_REST_SECONDS)
    return results


def _take_a_slice(source: Iterator[T], results: list[T], seconds: float = _SLICE_SECONDS) -> bool:
    """Returns whether it reached the end."""
    until = time.perf_counter() + seconds
    for item in source:
        results.append(item)
        if time.perf_counter() > until:
            return False
    return True
