"""A restore's lease on the store, which keeps the services and any other restore out of it."""

import asyncio
import secrets
import time
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress

from bura_serving.redis.client import Redis
from bura_serving.redis.script import Script
from bura_serving.redis.store_watch import MARK_KEYS, NOTICE_SECONDS, POLL_SECONDS
from bura_serving.refusals import Refused

LEASE_SECONDS = 10

_FENCE = Script(__file__, "fence", when_full=True)


class NotHeld(Exception):
    """Another restore has the lease, or it has lapsed."""


class Fence:
    def __init__(self, redis: Redis) -> None:
        self._redis = redis
        self._holder = secrets.token_hex(8)
        self._noticed_at = 0.0

    @asynccontextmanager
    async def held(self) -> AsyncIterator[None]:
        """Waits for the lease of a restore that was killed to lapse."""
        give_up_at = time.monotonic() + LEASE_SECONDS + 1
        while not await self._try("take"):
            if time.monotonic() > give_up_at:
                raise NotHeld
            await asyncio.sleep(POLL_SECONDS)
        self._noticed_at = time.monotonic() + NOTICE_SECONDS
        renewing = asyncio.create_task(self._keep_renewing())
        try:
            yield
        finally:
            renewing.cancel()
            with suppress(Refused):
                await self._try("release")

    async def until_noticed(self) -> None:
        await asyncio.sleep(self._noticed_at - time.monotonic())

    async def begin_swap(self) -> None:
        """The store now stays fenced until this restore, or another, reaches `end_swap`."""
        await self._must("begin swap")

    async def end_swap(self) -> None:
        await self._redis.watch.witnesses("restored")
        await self._must("end swap")

    async def _keep_renewing(self) -> None:
        while True:
            await asyncio.sleep(1)
            with suppress(Refused):
                await self._try("renew")

    async def _must(self, action: str) -> None:
        if not await self._try(action):
            raise NotHeld

    async def _try(self, action: str) -> bool:
        lease_ms = LEASE_SECONDS * 1000
        return bool(
            await self._redis.run(_FENCE, MARK_KEYS, action, self._holder, lease_ms, durable=True)
        )
