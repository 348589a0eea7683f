"""Reading one stored value, to edit it and then swap it in."""

from bura_serving.redis.client import Redis
from bura_serving.redis.script import Script

MAX_ATTEMPTS = 12
"""At a swap that others keep getting in ahead of."""

_GET = Script(__file__, "get", when_full=True)


async def read_value(redis: Redis, key: str) -> bytes:
    """Empty if there is none."""
    return await redis.run(_GET, [key]) or b""
