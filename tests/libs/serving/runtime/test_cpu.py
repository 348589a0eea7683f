"""Whose bill the CPU goes on. Work is a known amount of CPU, so load changes no result."""

import asyncio
import gc

import pytest

from bura_serving.runtime.cpu import Bill, billed, meter_this_loop, unbilled
from bura_serving.runtime.tasks import Tasks
from tests.support.burning import burn

WORK = 0.04


def works_on(bill):
    return round(bill.seconds / WORK)


@pytest.fixture(autouse=True)
async def metered():
    meter_this_loop()


async def work(steps=1):
    for _ in range(steps):
        burn(WORK)
        await asyncio.sleep(0)


async def test_calls_that_interleave_each_pay_for_their_own_steps():
    light, heavy = Bill(), Bill()
    await asyncio.gather(billed(work(1), light), billed(work(3), heavy), work(2))
    assert (works_on(light), works_on(heavy)) == (1, 3)


async def test_a_call_pays_for_its_tasks_and_threads_but_not_for_the_servers_own_work():
    async def call():
        await asyncio.create_task(work())
        await asyncio.to_thread(burn, WORK)
        await Tasks().start(work())
        await billed(work(), None)
        with unbilled():
            burn(WORK)

    await billed(call(), bill := Bill())
    assert works_on(bill) == 2


async def test_work_on_a_bill_of_its_own_is_paid_for_once():
    await billed(billed(work(), inner := Bill()), outer := Bill())
    assert (works_on(inner), works_on(outer)) == (1, 0)


async def test_a_call_that_is_cancelled_or_fails_still_pays():
    async def call():
        try:
            await asyncio.Event().wait()
        finally:
            burn(WORK)
            raise ZeroDivisionError

    task = asyncio.create_task(billed(call(), bill := Bill()))
    await asyncio.sleep(0)
    task.cancel()
    with pytest.raises(ZeroDivisionError):
        await task
    assert works_on(bill) == 1


async def test_nobody_pays_for_collecting_garbage():
    class SlowToFree:
        def __del__(self):
            burn(WORK)

    async def call():
        cycle = SlowToFree()
        cycle.itself = cycle
        del cycle
        gc.collect()

    await billed(call(), bill := Bill())
    assert works_on(bill) == 0
