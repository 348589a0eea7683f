"""The read of a read-modify-write under optimistic concurrency."""

from bura_serving.redis.client import Redis
from bura_serving.redis.script import Script

MAX_ATTEMPTS = 12
"""Attempts at a compare-and-swap under contention."""

_GET = Script(__file__, "get", when_full=True)


async def read_value(redis: Redis, key: str) -> bytes:
    """Empty if there is none."""
    return await redis.run(_GET, [key]) or b""
