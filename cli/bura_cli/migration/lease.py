"""One migration at a time: a second would copy from keys that the first is deleting."""

import asyncio
import secrets
import time
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress

from bura_cli.failure import Failure
from bura_cli.migration.bulk_redis import BulkRedis
from bura_cli.migration.survey import Stores
from bura_serving.redis.script import Script
from bura_serving.refusals import Refused

LEASE_SECONDS = 10

_KEYS = ["bura:{format}:migrator"]
_LEASE = Script(__file__, "lease", when_full=True)


@asynccontextmanager
async def exclusively(redis: BulkRedis, stores: Stores) -> AsyncIterator[None]:
    """Waits for the lease of one that was killed to lapse."""
    if stores.is_private:
        yield
        return
    holder, life_ms = secrets.token_hex(8), int(LEASE_SECONDS * 1000)
    rival = Failure("Another migration or restore is running. Wait for it to end.")
    give_up_at = time.monotonic() + LEASE_SECONDS * 1.2
    while not await redis.run(_LEASE, _KEYS, holder, life_ms):
        if time.monotonic() > give_up_at:
            raise rival
        await asyncio.sleep(0.2)

    async def keep_renewing(turn: asyncio.Timeout) -> None:
        while True:
            await asyncio.sleep(LEASE_SECONDS / 10)
            with suppress(Refused):
                if not await redis.client.run(_LEASE, _KEYS, holder, life_ms):
                    turn.reschedule(0)
                    return

    try:
        async with asyncio.timeout(None) as turn:
            renewing = asyncio.create_task(keep_renewing(turn))
            try:
                yield
            finally:
                renewing.cancel()
                with suppress(Refused):
                    await redis.client.run(_LEASE, _KEYS, holder, 1)
    except TimeoutError:
        if turn.expired():
            raise rival from None
        raise
