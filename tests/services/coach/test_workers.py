import asyncio
import math
import threading
import time

import pytest

from bura_coach.cores import usable_cores
from bura_coach.workers import Priority, Workers
from tests.support.waiting import eventually


def until_hurried(should_stop):
    while not should_stop():
        time.sleep(0.001)
    return "what it had"


async def test_urgent_work_goes_first_and_a_full_queue_sheds_the_least_urgent():
    workers, release, order = Workers(1, most_waiting=3), threading.Event(), []

    def ask(name, priority):
        return asyncio.create_task(workers.run(lambda _: order.append(name), priority, math.inf))

    holding = asyncio.create_task(workers.run(lambda _: release.wait(), Priority.REVIEW, math.inf))
    asked = [
        ask("review", Priority.REVIEW),
        ask("shed", Priority.REVIEW),
        ask("advice", Priority.ADVICE),
    ]
    asked += [ask("refused", Priority.REVIEW), ask("move", Priority.COMPUTER_MOVE)]
    await eventually(lambda: asked[1].done() and asked[3].done())
    release.set()
    await asyncio.gather(holding, *asked, return_exceptions=True)
    assert order == ["move", "advice", "review"]
    assert {asked[n].exception().reason.name for n in (1, 3)} == {"COACH_FULL"}


async def test_work_stops_at_its_deadline_and_when_its_caller_goes():
    workers = Workers(1, most_waiting=3)
    assert (
        await workers.run(until_hurried, Priority.ADVICE, time.monotonic() + 0.01) == "what it had"
    )
    running, queued = (
        asyncio.create_task(workers.run(until_hurried, Priority.ADVICE, math.inf)) for _ in range(2)
    )
    await eventually(lambda: workers.busy and workers.waiting)
    queued.cancel()
    running.cancel()
    await eventually(lambda: not workers.busy and not workers.waiting)


@pytest.mark.parametrize(
    ("files", "is_limited"),
    [
        ({"cpu.max": "50000 100000"}, True),
        ({"cpu.max": "max 100000"}, False),
        ({"cpu/cpu.cfs_quota_us": "100000", "cpu/cpu.cfs_period_us": "100000"}, True),
        ({"cpu/cpu.cfs_quota_us": "-1", "cpu/cpu.cfs_period_us": "100000"}, False),
    ],
)
def test_the_cpu_quota_limits_the_cores(tmp_path, files, is_limited):
    (tmp_path / "cpu").mkdir()
    unlimited = usable_cores(tmp_path)
    for name, text in files.items():
        (tmp_path / name).write_text(text + "\n")
    assert usable_cores(tmp_path) == (1 if is_limited else unlimited)
