"""How much CPU each account may use, counted within one process."""

import asyncio
import threading
import time
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress

from bura_serving import metrics
from bura_serving.refusals import Reason, Refused

PATIENCE_SECONDS = 2
"""A call that would wait longer for its budget is refused, before its client gives up on it."""
MOST_WAITING = 400
"""For one account's budget: a whole burst of calls."""

_MOST_DEBT_SECONDS = 60
_DEPOSITS_IN_A_BURST = 32
_POLL_SECONDS = 0.02
"""A deposit may come back at any time, so a wait can be shorter than it looked."""
_EVICTION_SECONDS = 10


class _Queue:
    def __init__(self) -> None:
        self.turn = asyncio.Lock()
        self.length = 0


class Budgets:
    """A token bucket of CPU seconds for each account, computed as GCRA. The cost of work is known
    only once it is done, so an account can go into debt, which it pays off by waiting."""

    def __init__(
        self,
        share: float,
        burst_seconds: float,
        now: Callable[[], float] = time.monotonic,
        most_waiting: int = MOST_WAITING,
    ) -> None:
        """Each account has `share` of a core, and can save that up for `burst_seconds`."""
        self._share = share
        self._burst_seconds = burst_seconds
        self._now = now
        self._most_waiting = most_waiting
        self._deposits: Counter[str] = Counter()
        self._lock = threading.Lock()
        self._full_at: dict[str, float] = {}
        self._next_eviction = 0.0
        self._queues: dict[str, _Queue] = {}

    def charge(self, account: str, cpu_seconds: float) -> None:
        """Safe from any thread."""
        now = self._now()
        with self._lock:
            full_at = max(self._full_at.get(account, now), now) + cpu_seconds / self._share
            self._full_at[account] = min(full_at, now + self._burst_seconds + _MOST_DEBT_SECONDS)
            if now > self._next_eviction:
                self._full_at = {key: at for key, at in self._full_at.items() if at > now}
                self._next_eviction = now + _EVICTION_SECONDS

    def seconds_over(self, account: str) -> float:
        """How long until the account is within its budget again."""
        now = self._now()
        return max(0.0, self._full_at.get(account, now) - now - self._burst_seconds)

    def is_over(self, account: str) -> bool:
        return self.seconds_over(account) > 0

    async def wait(self, account: str) -> None:
        """Until the account is within its budget. Those that wait go on one by one, in order, and
        one too many is refused."""
        if not self._must_wait(account):
            return
        queue = self._queues.setdefault(account, _Queue())
        if queue.length >= self._most_waiting:
            raise self._refusal(account)
        metrics.THROTTLED.inc()
        queue.length += 1
        try:
            async with queue.turn:
                while seconds := self.seconds_over(account):  # noqa: ASYNC110
                    await asyncio.sleep(min(seconds, _POLL_SECONDS))
        finally:
            queue.length -= 1
            if not queue.length:
                del self._queues[account]

    async def admit(self, account: str) -> None:
        """Like `wait`, but refuses what would wait longer than `PATIENCE_SECONDS`.

        A call that waits only for deposits to come back waits on, since nothing was overspent.
        """
        while self._must_wait(account):
            with suppress(TimeoutError):
                async with asyncio.timeout(PATIENCE_SECONDS):
                    await self.wait(account)
                return
            deposited = self._deposits[account] * self._burst_seconds / _DEPOSITS_IN_A_BURST
            if self.seconds_over(account) > deposited:
                raise self._refusal(account)

    @contextmanager
    def deposit(self, account: str) -> Iterator[None]:
        """For a call in flight. Without it hundreds could start before the first was charged."""
        amount = self._share * self._burst_seconds / _DEPOSITS_IN_A_BURST
        self.charge(account, amount)
        self._deposits[account] += 1
        try:
            yield
        finally:
            self.charge(account, -amount)
            self._deposits[account] -= 1
            if not self._deposits[account]:
                del self._deposits[account]

    def _must_wait(self, account: str) -> bool:
        return account in self._queues or self.is_over(account)

    def _refusal(self, account: str) -> Refused:
        return Refused(
            Reason.TOO_MANY_CALLS,
            "Slow down: your calls have used more than your share of the server's time.",
            retry_after=max(self.seconds_over(account), 1),
        )
