"""Injects a seeded list of faults, several at a time, each into play that is under way."""

import asyncio
import random
import time
from collections import defaultdict
from dataclasses import dataclass
from itertools import count

from tests.chaos.faults import catalogue


@dataclass
class Fault:
    kind: str
    tables_playing: int
    began_at: float
    ended_at: float = float("inf")

    def overlaps(self, other):
        return other is not self and (
            self.began_at < other.ended_at and other.began_at < self.ended_at
        )


class Injector:
    def __init__(self, plan, stack, crowd, say):
        self.faults = []
        self._plan, self._crowd, self._say = plan, crowd, say
        self._kinds = catalogue(stack, crowd.latecomers)
        self._locks = defaultdict(asyncio.Lock)
        """By target: each has one fault at a time."""
        self._numbers = count(1)

    async def inject_all(self, rng):
        """Every kind comes once, if there are faults enough. The rest are drawn by weight."""
        names, total = list(self._plan.kinds or self._kinds), self._plan.faults
        chosen = rng.sample(names, min(total, len(names)))
        weights = [self._kinds[name].weight for name in names]
        chosen += rng.choices(names, weights, k=total - len(chosen))
        waiting = [
            (name, rng.choice(self._kinds[name].targets), random.Random(rng.random()))
            for name in rng.sample(chosen, total)
        ]
        async with asyncio.TaskGroup() as group:
            for _ in range(self._plan.overlap):
                group.create_task(self._inject_in_turn(waiting))

    async def _inject_in_turn(self, waiting):
        while waiting and await self._crowd.plays_on(moves=self._plan.tables):
            free = [each for each in waiting if not self._locks[each[1]].locked()]
            for name, target, rng in free[:1]:
                waiting.remove((name, target, rng))
                async with self._locks[target]:
                    await self._inject(name, target, rng)

    async def _inject(self, name, target, rng):
        self.faults.append(fault := Fault(name, self._crowd.tables_playing, time.monotonic()))
        self._say(
            f"{self._plan.layout} {next(self._numbers)}/{self._plan.faults}: {name}, "
            f"with {fault.tables_playing} tables playing"
        )
        await self._kinds[name].inject(target, rng)
        fault.ended_at = time.monotonic()
