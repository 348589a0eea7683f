"""With Python's own collector off, cycles are still freed."""

import asyncio
import gc
import weakref

import pytest

from bura_serving.runtime import collector
from tests.support.waiting import eventually


class Cycle:
    def __init__(self):
        self.itself = self


@pytest.fixture
async def collecting(monkeypatch):
    monkeypatch.setattr(collector, "_STEP_SECONDS", 0.01)
    async with collector.collecting():
        await eventually(lambda: not gc.isenabled())
        yield
    assert gc.isenabled()
    assert not gc.get_freeze_count()


async def collections(count):
    for _ in range(count):
        young = weakref.ref(Cycle())
        await eventually(lambda young=young: young() is None)


async def old_cycle():
    kept = Cycle()
    await collections(1)
    return weakref.ref(kept)


async def test_a_young_cycle_goes_at_once_and_an_old_one_at_the_next_full_collection(
    collecting, monkeypatch
):
    old = await old_cycle()
    await collections(1)
    assert old() is not None
    monkeypatch.setattr(collector, "FULL_COLLECTION_SECONDS", 0.02)
    await eventually(lambda: old() is None)


async def test_a_large_heap_is_scanned_only_once_running_tasks_no_longer_explain_it(
    collecting, monkeypatch
):
    tasks = [asyncio.create_task(asyncio.Event().wait()) for _ in range(5000)]
    heap = [object() for _ in range(collector._CACHE_BLOCKS + 50 * len(tasks))]
    old = await old_cycle()
    monkeypatch.setattr(collector, "FULL_COLLECTION_SECONDS", 0.02)
    await collections(10)
    assert old() is not None

    for task in tasks:
        task.cancel()
    await eventually(lambda: old() is None)
    del heap
