"""Budgets, on a clock that the tests move."""

import asyncio
from contextlib import ExitStack

import pytest

from bura_serving.calls.budgets import ORDINARY_CALL_SECONDS, budgets_for_calls
from bura_serving.refusals import Reason, Refused
from bura_serving.runtime import budgets as module
from bura_serving.runtime.budgets import Budgets
from bura_serving.settings import ListenSettings


class Clock:
    seconds = 1000.0

    def __call__(self):
        return self.seconds


@pytest.fixture
def clock():
    return Clock()


@pytest.fixture
def budgets(clock):
    return Budgets(share=0.25, burst_seconds=2, now=clock)


def test_a_debt_is_paid_off_at_the_share_and_by_its_own_account(budgets, clock):
    budgets.charge("a", 0.5)
    assert not budgets.is_over("a")
    budgets.charge("a", 1)
    assert (budgets.seconds_over("a"), budgets.seconds_over("b")) == (4, 0)
    clock.seconds += 4
    assert not budgets.is_over("a")


def test_idling_saves_one_burst_and_a_debt_lasts_a_minute_at_most(budgets, clock):
    budgets.charge("a", 0.1)
    clock.seconds += 3600
    budgets.charge("a", 0.75)
    assert budgets.seconds_over("a") == 1
    budgets.charge("a", 1000)
    assert budgets.seconds_over("a") == 60


def test_by_default_the_documented_rate_of_ordinary_calls_never_waits(clock):
    budgets = budgets_for_calls(ListenSettings(port=0))
    budgets._now = clock
    for _ in range(200 * 60):
        assert not budgets.is_over("a")
        with budgets.deposit("a"):
            budgets.charge("a", ORDINARY_CALL_SECONDS)
        clock.seconds += 1 / 200


def test_calls_in_flight_count_before_their_cost_is_known(budgets):
    deposits = [budgets.deposit("a") for _ in range(33)]
    for each in deposits:
        assert not budgets.is_over("a")
        each.__enter__()
    assert budgets.is_over("a")
    for each in deposits:
        each.__exit__(None, None, None)
    budgets.charge("a", 0.5)
    assert not budgets.is_over("a")


async def test_those_that_wait_go_on_in_order_and_only_while_there_is_budget(budgets, clock):
    done = []

    async def call(number):
        await budgets.wait("a")
        done.append(number)
        budgets.charge("a", 0.25)

    budgets.charge("a", 0.75)
    calls = [asyncio.create_task(call(number)) for number in range(3)]
    await asyncio.sleep(0)
    await budgets.wait("b")
    for number, each in enumerate(calls):
        assert done == list(range(number))
        clock.seconds += 1
        await each


async def test_what_would_wait_too_long_is_refused_with_the_time_to_come_back(budgets, monkeypatch):
    monkeypatch.setattr(module, "PATIENCE_SECONDS", 0.01)
    budgets.charge("a", 3)
    with pytest.raises(Refused) as caught:
        await budgets.admit("a")
    assert (caught.value.reason, caught.value.retry_after) == (Reason.TOO_MANY_CALLS, 10)


async def test_a_call_that_waits_only_for_calls_in_flight_is_not_refused(budgets, monkeypatch):
    monkeypatch.setattr(module, "PATIENCE_SECONDS", 0.01)
    with ExitStack() as in_flight:
        for _ in range(33):
            in_flight.enter_context(budgets.deposit("a"))
        admitted = asyncio.create_task(budgets.admit("a"))
        await asyncio.wait([admitted], timeout=0.1)
        assert not admitted.done()
    await admitted


async def test_one_more_than_may_wait_is_refused_at_once_until_some_leave(budgets, clock):
    budgets.charge("a", 3)
    waiting = [asyncio.create_task(budgets.wait("a")) for _ in range(module.MOST_WAITING)]
    await asyncio.sleep(0)
    with pytest.raises(Refused):
        await budgets.wait("a")
    waiting.pop().cancel()
    await asyncio.sleep(0)
    waiting.append(asyncio.create_task(budgets.wait("a")))
    await asyncio.sleep(0)
    clock.seconds += 10
    await asyncio.gather(*waiting)
