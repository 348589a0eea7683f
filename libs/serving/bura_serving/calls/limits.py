"""Limits on each caller's rate and concurrent streams, counted within one process."""

import secrets
import time
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar

from bura_serving.refusals import Reason, Refused

MAX_MESSAGE_BYTES = 64 * 1024
TRANSPORT_MESSAGE_BYTES = 256 * 1024
MAX_REQUEST_ID_LENGTH = 128
BURST_SECONDS = 2.0
RATED_SEATS_TRUSTED_SECONDS = 1.0
"""A coach trusts what it knows of rated seats for this long, so no rated match is dealt sooner."""
NEVER_THROTTLED = frozenset(
    f"bura.v1.TableService.{name}"
    for name in ("Play", "WatchTable", "MakeMove", "Resign", "ReclaimSeat")
)
"""Charged like any call, but a player's moves and own seat do not wait for the budget."""
SMALL_MESSAGE_BYTES = 1024
"""Those methods need no more. A larger message costs more to read, and does wait."""

current_caller = ContextVar("current_caller", default="")
"""Whom the work in hand is for: a token's id, an anonymous call's address, or the server itself."""


def request_id_or_new(request_id: str) -> str:
    check_request_id(request_id)
    return request_id or secrets.token_hex(16)


def check_request_id(request_id: str) -> None:
    if len(request_id) > MAX_REQUEST_ID_LENGTH:
        raise Refused(
            Reason.MALFORMED_REQUEST,
            f"A request id has at most {MAX_REQUEST_ID_LENGTH} characters.",
        )


class RateLimit:
    """A token bucket for each caller, holding `BURST_SECONDS` of calls, computed as GCRA."""

    def __init__(self, per_second: float, now: Callable[[], float] = time.monotonic) -> None:
        self._per_second = per_second
        self._now = now
        self._full_at: dict[str, float] = {}
        self._next_eviction = 0.0

    def charge(self, caller: str) -> None:
        if excess := self.take(caller):
            raise Refused(
                Reason.TOO_MANY_CALLS,
                f"Slow down: the limit is {self._per_second:g} calls a second.",
                retry_after=max(excess, 0.05),
            )

    def take(self, caller: str) -> float:
        """Takes one call from the bucket and returns 0, or else the seconds until it has one."""
        now = self._now()
        full_at = max(self._full_at.get(caller, now), now) + 1 / self._per_second
        if (excess := full_at - now - BURST_SECONDS) > 0:
            return excess
        self._full_at[caller] = full_at
        if now > self._next_eviction:
            self._full_at = {key: at for key, at in self._full_at.items() if at > now}
            self._next_eviction = now + 10
        return 0


class StreamLimit:
    def __init__(self, per_caller: int) -> None:
        self._per_caller = per_caller
        self._open: Counter[str] = Counter()

    @contextmanager
    def holding(self, caller: str) -> Iterator[None]:
        if self._open[caller] >= self._per_caller:
            raise Refused(
                Reason.TOO_MANY_STREAMS,
                f"You have {self._per_caller} streams open, which is the limit. Close one.",
                retry_after=1,
            )
        self._open[caller] += 1
        try:
            yield
        finally:
            self._open[caller] -= 1
            if not self._open[caller]:
                del self._open[caller]
