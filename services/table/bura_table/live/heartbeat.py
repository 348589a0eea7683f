"""The timer of a table that has streams: it keeps idle ones alive, syncs the cache, and warns
of a claim.

The sync renews this replica's presence lease, and makes up for any notification that was lost.
"""

import asyncio
import math
import time

from bura_table.live.audience import Audience
from bura_table.live.cache import TableCache

HEARTBEAT_SECONDS = 10.0
_LEASE_RENEWAL_SECONDS = 25.0
"""A table that is never idle syncs at the first tick after this long."""
_TICK_ALIGNMENT_SECONDS = 0.1
"""Ticks are rounded up to a multiple of this, so that many tables' writes are batched."""


class HeartbeatTimer:
    def __init__(self, cache: TableCache, audience: Audience) -> None:
        self._cache = cache
        self._audience = audience
        self._timer: asyncio.TimerHandle | None = None

    @property
    def is_running(self) -> bool:
        return self._timer is not None

    def start(self) -> None:
        self._tick_after(HEARTBEAT_SECONDS)

    def stop(self) -> None:
        if self._timer:
            self._timer.cancel()
            self._timer = None

    def _tick_after(self, seconds: float) -> None:
        seconds = min(seconds, self._seconds_to_warning())
        seconds += -(time.monotonic() + seconds) % _TICK_ALIGNMENT_SECONDS
        self._timer = asyncio.get_running_loop().call_later(seconds, self._tick)

    def _seconds_to_warning(self) -> float:
        """At least. Once a turn's has begun, the next is that of a turn that starts now."""
        attendance, state = self._audience.attendance, self._cache.state
        if not state or not attendance.allows_claims(state) or state.match.is_over:
            return math.inf
        left_ms = attendance.warning_at(state) - self._cache.now()
        return (left_ms if left_ms > 0 else attendance.warn_after_ms) / 1000

    def _tick(self) -> None:
        if state := self._cache.state:
            self._audience.broadcast_presence(state, self._cache.now())
        now = time.monotonic()
        is_idle = now - self._audience.last_broadcast_at >= HEARTBEAT_SECONDS - 0.05
        if is_idle:
            self._audience.broadcast_heartbeat()
        if is_idle or now - self._cache.synced_at >= _LEASE_RENEWAL_SECONDS:
            self._cache.schedule_sync()
        self._tick_after(self._audience.last_broadcast_at + HEARTBEAT_SECONDS - now)
