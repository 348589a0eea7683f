"""When a table's moves are due."""

import random
import time
from collections.abc import Iterator

MAX_MOVES_PER_SECOND = 150
"""Just under the calls that a service allows one account by default."""


class Schedule:
    """With think time, a stall never shifts the schedule, which avoids coordinated omission."""

    def __init__(self, think: float, rng: random.Random) -> None:
        self._think = think
        self._rng = rng
        self._last_due = 0.0

    def restart(self) -> None:
        self._last_due = time.monotonic() - self._rng.uniform(0, self._think / 2)

    def postpone(self, seconds: float) -> None:
        self._last_due += seconds if self._think else 0

    def next_due(self) -> float:
        if self._think:
            self._last_due += self._think * self._rng.uniform(0.5, 1.5)
        else:
            self._last_due = max(time.monotonic(), self._last_due + 1 / MAX_MOVES_PER_SECOND)
        return self._last_due

    def missed(self) -> Iterator[float]:
        """When each move was due that has not even been chosen yet."""
        while self._think and (due := self.next_due()) < time.monotonic():
            yield due
