"""Hourly rate limits, kept in the database so that they hold across replicas."""

import hashlib
import math
import time
from collections.abc import AsyncIterator, Sequence
from contextlib import asynccontextmanager, suppress
from typing import NamedTuple

import grpc
from sqlalchemy import Connection, bindparam, select

from bura_players.storage.database import Database
from bura_players.storage.dialects import upsert
from bura_players.storage.schema.accounts import throttles
from bura_serving.calls.cancellation import uninterrupted
from bura_serving.refusals import Reason, Refused

_HOUR_MS = 3_600_000
_BATCH_SIZE = 1000
_READ = select(throttles).where(throttles.c.digest.in_(bindparam("digests", expanding=True)))


class Throttle(NamedTuple):
    """A token bucket for each subject, which holds `per_hour` and refills in an hour."""

    what: str
    per_hour: int
    reason: Reason

    def of(self, subject: str) -> "Bucket":
        return Bucket(self, hashlib.sha256(f"{self.what}:{subject}".encode()).hexdigest()[:24])


class Bucket(NamedTuple):
    throttle: Throttle
    digest: str


def take(connection: Connection, buckets: Sequence[Bucket], tokens: int = 1) -> None:
    """From all of them or from none, by GCRA. A negative number gives tokens back."""
    now, rows = time.time() * 1000, []
    stored = connection.execute(_READ, {"digests": [each.digest for each in buckets]})
    owed_by_digest = {digest: full_ms - now for digest, full_ms in stored}
    for throttle, digest in buckets:
        owed = max(0, owed_by_digest.get(digest, 0))
        if owed > _HOUR_MS + 1000:  # The clock has been stepped back, so it starts afresh.
            owed = 0
        owed += tokens * math.floor(_HOUR_MS / throttle.per_hour * 1000) / 1000
        if owed > _HOUR_MS and tokens > 0:
            seconds = math.ceil((owed - _HOUR_MS) / 1000)
            sentence = f"Too many {throttle.what}. Try again in {seconds} s."
            raise Refused(throttle.reason, sentence, seconds)
        rows.append({"digest": digest, "full_ms": now + owed})
    upsert(connection, throttles, rows)


def delete_full(connection: Connection, now: int) -> int:
    """One batch."""
    full = select(throttles.c.digest).where(throttles.c.full_ms < now).limit(_BATCH_SIZE)
    return connection.execute(throttles.delete().where(throttles.c.digest.in_(full))).rowcount


@asynccontextmanager
async def charging_failures(
    database: Database, failure: Reason, *buckets: Bucket
) -> AsyncIterator[None]:
    """Charges first, to count concurrent attempts, and refunds on all but `failure`."""
    is_owed_refund = False

    async def charge() -> None:
        nonlocal is_owed_refund
        await database.write(take, buckets)
        is_owed_refund = True

    try:
        await uninterrupted(charge())
        yield
    except Refused as refusal:
        is_owed_refund &= refusal.reason is not failure
        raise
    finally:
        if is_owed_refund:  # A deadline or a cancellation is no wrong guess either.
            await uninterrupted(database.write(take, buckets, -1))


@asynccontextmanager
async def refunding_outages(database: Database, bucket: Bucket) -> AsyncIterator[None]:
    """A client's retries while a service is away must not use up its allowance."""
    await database.write(take, [bucket])
    try:
        yield
    except Refused as refusal:
        if refusal.reason.code is grpc.StatusCode.UNAVAILABLE:
            with suppress(Refused):
                await database.write(take, [bucket], -1)
        raise
