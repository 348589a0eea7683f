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
    monkeypatch.setattr(collector, "_STEPS_PER_CHECK", 1)
    task = asyncio.create_task(collector.keep_collecting())
    await eventually(lambda: not gc.isenabled())
    yield
    task.cancel()
    await asyncio.wait([task])
    gc.unfreeze()
    assert gc.isenabled()


async def test_a_young_cycle_goes_at_once_and_an_old_one_at_the_next_full_collection(
    collecting, monkeypatch
):
    kept = Cycle()
    old, young = weakref.ref(kept), weakref.ref(Cycle())
    await eventually(lambda: young() is None)
    del kept
    young = weakref.ref(Cycle())
    await eventually(lambda: young() is None)
    assert old() is not None
    monkeypatch.setattr(collector, "_MAX_INTERVAL_SECONDS", 0)
    await eventually(lambda: old() is None)
