import asyncio
import threading
import time

import pytest

from bura_coach.cores import usable_cores
from bura_coach.workers.fair_queue import Priority
from bura_coach.workers.pool import Workers
from bura_serving.runtime.budgets import Budgets
from bura_serving.runtime.cpu import thread_cpu
from tests.support.waiting import eventually


def until_hurried(should_stop):
    while not should_stop():
        time.sleep(0.001)
    return "what it had"


def one_worker(budgets=None):
    return Workers(1, most_waiting=3, budgets=budgets or Budgets(1, 60))


def burn(cpu_seconds):
    until = thread_cpu() + cpu_seconds
    while thread_cpu() < until:
        pass


async def test_urgent_work_goes_first_and_a_full_queue_sheds_the_least_urgent():
    workers, release, order = one_worker(), threading.Event(), []

    def ask(name, priority):
        return asyncio.create_task(workers.run(lambda _: order.append(name), "a", priority))

    holding = asyncio.create_task(workers.run(lambda _: release.wait(), "a", Priority.REVIEW))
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
    workers = one_worker()
    soon = time.monotonic() + 0.01
    assert await workers.run(until_hurried, "a", Priority.ADVICE, soon) == "what it had"
    running, queued = (
        asyncio.create_task(workers.run(until_hurried, "a", Priority.ADVICE)) for _ in range(2)
    )
    await eventually(lambda: workers.busy and workers.waiting)
    queued.cancel()
    running.cancel()
    await eventually(lambda: not workers.busy and not workers.waiting)


async def test_long_work_gives_its_worker_up_between_steps():
    workers, order = one_worker(), []

    def review(_):
        for _ in range(2):
            burn(0.001)
            order.append("review")
            yield
        return "reviewed"

    reviewed, _ = await asyncio.gather(
        workers.run_in_steps(review, "a", Priority.REVIEW),
        workers.run(lambda _: order.append("advice"), "b", Priority.ADVICE),
    )
    assert (reviewed, order) == ("reviewed", ["review", "advice", "review"])


async def test_a_computers_cpu_is_its_players_who_then_waits_but_is_told_no_less():
    now = 0
    workers = one_worker(Budgets(1, 0.002, lambda: now))

    def is_cut_short(account, priority):
        return workers.run(lambda should_stop: should_stop(), account, priority)

    await workers.run(lambda _: burn(0.003), "a", Priority.COMPUTER_MOVE)
    advice = asyncio.create_task(is_cut_short("a", Priority.ADVICE))
    assert await is_cut_short("a", Priority.COMPUTER_MOVE)
    assert not await is_cut_short("b", Priority.COMPUTER_MOVE)
    assert workers.waiting == 1
    now = 60
    assert not await advice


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
