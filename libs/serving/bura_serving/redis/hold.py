"""A backup's request that nothing move between services while it copies. Play goes on."""

import asyncio
import secrets
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress

from bura_serving.redis.client import Redis
from bura_serving.redis.script import Script
from bura_serving.redis.store_watch import MARK_KEYS, NOTICE_SECONDS
from bura_serving.refusals import Refused

MAX_HOLD_SECONDS = 60

_HOLD = Script(__file__, "hold", when_full=True)


@asynccontextmanager
async def results_held(redis: Redis) -> AsyncIterator[None]:
    """The hold ends by itself, so that neither a slow backup nor a killed one stops ratings."""
    keys, holder = [MARK_KEYS.hold], secrets.token_hex(8)
    await redis.run(_HOLD, keys, holder, MAX_HOLD_SECONDS * 1000)
    try:
        await asyncio.sleep(NOTICE_SECONDS)
        yield
    finally:
        with suppress(Refused):
            await redis.run(_HOLD, keys, holder)
