"""Whose job runs next: start-time fair queuing among accounts, by the CPU that they use.

An account's tag grows by the CPU of its jobs, and the lowest tag goes next. No tag counts as lower
than the last one served, so a light user goes next, and yet saves nothing up by being idle.
"""

import math
from bisect import insort_left, insort_right
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from enum import IntEnum
from typing import Generic, TypeVar


class Priority(IntEnum):
    """The order among one account's jobs. It gives none a place ahead of another account's."""

    COMPUTER_MOVE = 0
    ADVICE = 1
    REVIEW = 2
    SCREENING = 3


@dataclass(eq=False, kw_only=True)
class Job:
    account: str
    priority: Priority
    due_at: float = math.inf
    """For a computer's move: when it goes out of turn, since its table cannot wait longer."""
    is_hurried: bool = False
    """Set on a computer's move that is taken out of turn or over budget. It must do little."""


J = TypeVar("J", bound=Job)


class FairQueue(Generic[J]):
    def __init__(self, capacity: int) -> None:
        self._capacity = capacity
        self._count = 0
        self._waiting: dict[str, list[J]] = {}
        """By account, in the order that breaks ties. Each has its most urgent job first."""
        self._tags: dict[str, float] = {}
        self._last_served = 0.0

    def __len__(self) -> int:
        return self._count

    @property
    def accounts(self) -> Iterable[str]:
        return self._waiting.keys()

    def add(self, job: J) -> J | None:
        """If it is full, returns the job that is shed: the heaviest account's least urgent."""
        insort_right(self._make_place(job.account), job, key=_urgency)
        if self._count <= self._capacity:
            return None
        shed = self._waiting[max(self._waiting, key=self._weight)][-1]
        self.discard(shed)
        return shed

    def put_back(self, job: J) -> None:
        """For a job with steps left. It goes before those of its kind that have not begun."""
        insort_left(self._make_place(job.account), job, key=_urgency)

    def discard(self, job: J) -> None:
        if job in (jobs := self._waiting.get(job.account, [])):
            jobs.remove(job)
            self._count -= 1
            if not jobs:
                del self._waiting[job.account]

    def take(self, now: float, is_over_budget: Callable[[str], bool]) -> J | None:
        """The job for a free worker. While an account is over budget only its computers move."""
        ready = [
            jobs[0]
            for account, jobs in self._waiting.items()
            if jobs[0].priority is Priority.COMPUTER_MOVE or not is_over_budget(account)
        ]
        if not ready:
            self._tags.clear()  # With a worker to spare, nobody is owed anything.
            self._last_served = 0.0
            return None
        job = min(ready, key=lambda each: each.due_at)
        if job.due_at > now:
            job = min(ready, key=lambda each: self._tag(each.account))
            self._tags[job.account] = self._last_served = self._tag(job.account)
        if job.priority is Priority.COMPUTER_MOVE:
            job.is_hurried = job.due_at <= now or is_over_budget(job.account)
        self._waiting[job.account] = self._waiting.pop(job.account)
        self.discard(job)
        return job

    def charge(self, account: str, cpu_seconds: float) -> None:
        self._tags[account] = self._tags.get(account, self._last_served) + cpu_seconds

    def _make_place(self, account: str) -> list[J]:
        self._count += 1
        return self._waiting.setdefault(account, [])

    def _tag(self, account: str) -> float:
        return max(self._tags.get(account, 0.0), self._last_served)

    def _weight(self, account: str) -> tuple[int, bool, float]:
        jobs = self._waiting[account]
        return len(jobs), jobs[-1].priority is not Priority.COMPUTER_MOVE, self._tag(account)


def _urgency(job: Job) -> tuple[Priority, float]:
    return job.priority, job.due_at
