"""Hourly rate limits, kept in Redis so that they hold across replicas."""

import hashlib
import math
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

import grpc

from bura_serving.calls.cancellation import uninterrupted
from bura_serving.redis.client import Redis
from bura_serving.redis.script import Script
from bura_serving.refusals import Reason, Refused

_THROTTLE = Script(__file__, "throttle", when_full=True)
_HOUR_MS = 3_600_000


class Throttle:
    """A token bucket for each subject, which holds `per_hour` and refills in an hour."""

    def __init__(self, redis: Redis, what: str, per_hour: int, reason: Reason) -> None:
        self._redis = redis
        self._what = what
        self._cost_ms = math.floor(_HOUR_MS / per_hour * 1000) / 1000
        self._reason = reason

    async def charge(self, subject: str) -> None:
        if wait_ms := await self._run(subject, self._cost_ms):
            seconds = math.ceil(wait_ms / 1000)
            raise Refused(
                self._reason, f"Too many {self._what}. Try again in {seconds} s.", seconds
            )

    @asynccontextmanager
    async def charging_failures(self, subject: str, failure: Reason) -> AsyncIterator[None]:
        """Charges first, to count concurrent attempts, and refunds on all but `failure`."""
        is_owed_refund = False

        async def charge() -> None:
            nonlocal is_owed_refund
            await self.charge(subject)
            is_owed_refund = True

        try:
            await uninterrupted(charge())
            yield
        except Refused as refusal:
            is_owed_refund &= refusal.reason is not failure
            raise
        finally:
            if is_owed_refund:  # A deadline or a cancellation is no wrong guess either.
                await uninterrupted(self._run(subject, -self._cost_ms))

    @asynccontextmanager
    async def refunding_outages(self, subject: str) -> AsyncIterator[None]:
        """A client's retries while a service is away must not use up its allowance."""
        await self.charge(subject)
        try:
            yield
        except Refused as refusal:
            if refusal.reason.code is grpc.StatusCode.UNAVAILABLE:
                await self._run(subject, -self._cost_ms)
            raise

    async def _run(self, subject: str, cost_ms: float) -> int:
        digest = hashlib.sha256(f"{self._what}:{subject}".encode()).hexdigest()[:24]
        key = f"bura:throttle:{{{digest}}}"
        return int(await self._redis.run(_THROTTLE, [key], str(cost_ms), _HOUR_MS))
