"""Whose job runs next, with time and costs passed in."""

from collections import Counter

import pytest
from hypothesis import given
from hypothesis import strategies as st

from bura_coach.workers.fair_queue import FairQueue, Job, Priority

MOVE, ADVICE, REVIEW, _ = Priority


def add(queue, account, priority, count=1, **fields):
    jobs = [Job(account=account, priority=priority, **fields) for _ in range(count)]
    assert not any(map(queue.add, jobs))
    return jobs


def take(queue, cost=0, now=0, over_budget=()):
    if job := queue.take(now, over_budget.__contains__):
        queue.charge(job.account, cost)
    return job


@given(
    st.lists(
        st.tuples(st.sampled_from(Priority), st.integers(1, 32), st.integers(1, 70)),
        min_size=2,
        max_size=5,
    )
)
def test_busy_accounts_get_equal_cpu_whatever_their_priority_depth_and_cost(loads):
    queue, used = FairQueue(200), Counter()
    costs = {str(number): cost for number, (_, _, cost) in enumerate(loads)}
    for number, (priority, depth, _) in enumerate(loads):
        add(queue, str(number), priority, depth)
    for _ in range(300):
        job = take(queue)
        queue.charge(job.account, costs[job.account])
        used[job.account] += costs[job.account]
        queue.put_back(job)
        assert max(used.values()) - min(used[each] for each in costs) <= max(costs.values())


@pytest.mark.parametrize("priority", Priority)
def test_a_light_user_goes_next_and_saves_nothing_up(priority):
    queue = FairQueue(200)
    for account in ("heavy", "heavier"):
        add(queue, account, priority, 50)
    for _ in range(20):
        take(queue, cost=70)
    add(queue, "light", ADVICE, 50)
    served = [take(queue, cost=35).account for _ in range(8)]
    assert served[0] == "light"
    assert Counter(served) == {"light": 4, "heavy": 2, "heavier": 2}


def test_an_accounts_urgent_work_goes_first_and_its_reviews_one_after_another():
    queue = FairQueue(9)
    first, second = add(queue, "a", REVIEW, 2)
    assert take(queue) is first
    queue.put_back(first)
    urgent = add(queue, "a", ADVICE) + add(queue, "a", MOVE)
    assert [take(queue) for _ in range(5)] == [*reversed(urgent), first, second, None]


def test_a_full_queue_sheds_the_least_urgent_job_of_whoever_has_the_most():
    queue = FairQueue(4)
    moves, advice = add(queue, "heavy", MOVE, 3), add(queue, "heavy", ADVICE)
    assert queue.add(another := Job(account="heavy", priority=ADVICE)) is another
    assert queue.add(Job(account="new", priority=REVIEW)) is advice[0]
    assert queue.add(Job(account="newer", priority=REVIEW)) is moves[-1]
    assert len(queue) == 4


def test_among_equal_queues_it_sheds_whoever_has_used_most_but_spares_a_computers_move():
    queue = FairQueue(3)
    for account, priority, used in (("a", ADVICE, 1), ("b", MOVE, 9), ("c", ADVICE, 5)):
        add(queue, account, priority)
        queue.charge(account, used)
    assert queue.add(Job(account="new", priority=REVIEW)).account == "c"


def test_over_budget_an_account_waits_but_its_computers_move_in_a_hurry():
    queue = FairQueue(9)
    [advice], moves = add(queue, "a", ADVICE), add(queue, "a", MOVE, 2)
    assert not take(queue).is_hurried
    assert take(queue, over_budget={"a"}) is moves[1]
    assert moves[1].is_hurried
    assert take(queue, over_budget={"a"}) is None
    assert take(queue) is advice
    assert not advice.is_hurried


def test_a_computers_move_that_is_due_goes_out_of_turn_in_a_hurry():
    queue = FairQueue(9)
    [move], advice = add(queue, "heavy", MOVE, due_at=5), add(queue, "light", ADVICE, 2)
    queue.charge("heavy", 100)
    assert take(queue, now=4) is advice[0]
    assert take(queue, now=5) is move
    assert move.is_hurried
    assert take(queue, now=5) is advice[1]
