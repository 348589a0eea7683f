"""A durable queue of accounts, or of invitations, that need some work. Matchmakers lease them."""

import asyncio
import time
from collections.abc import Awaitable, Callable
from contextlib import suppress
from itertools import chain

from bura_serving.redis.client import Redis
from bura_serving.redis.script import Script
from bura_serving.refusals import Refused
from bura_serving.runtime.tasks import report_failure

Work = Callable[[list[str]], Awaitable[dict[str, float | None]]]
"""Idempotent. Returns when each account is due again, or None for one that is done."""

RETRY_SECONDS = 2

_WORKLIST = Script(__file__, "worklist", when_full=True)
_AFTER_A_BUG_SECONDS = 600


class Worklist:
    def __init__(
        self, redis: Redis, key: str, batch_size: int, lease_seconds: float, poll_seconds: float = 1
    ) -> None:
        self._poll_seconds = poll_seconds
        self._redis = redis
        self._keys = [key]
        self._batch_size = batch_size
        self._lease_seconds = lease_seconds

    async def add(self, *account_ids: str, at: float) -> None:
        if account_ids:
            await self._redis.run(_WORKLIST, self._keys, "add", str(at), *account_ids)

    async def keep_working(self, work: Work) -> None:
        while True:
            with suppress(Refused):  # What was leased falls due again.
                while await self._work_once(work):
                    pass
            await asyncio.sleep(self._poll_seconds)

    async def _work_once(self, work: Work) -> bool:
        now = time.time()
        until = str(now + self._lease_seconds)
        due = await self._redis.run(
            _WORKLIST, self._keys, "lease", str(now), until, self._batch_size
        )
        if due:
            again = await work([each.decode() for each in due])
            times = chain.from_iterable((each, str(at or "")) for each, at in again.items())
            await self._redis.run(_WORKLIST, self._keys, "settle", until, *times)
        return bool(due)


def one_by_one(work: Callable[[str], Awaitable[float | None]]) -> Work:
    """So that one account's failure delays no other."""

    async def attempt(account_id: str) -> float | None:
        try:
            return await work(account_id)
        except Refused:
            return time.time() + RETRY_SECONDS
        except Exception as error:
            report_failure(error)
            return time.time() + _AFTER_A_BUG_SECONDS

    async def attempt_all(account_ids: list[str]) -> dict[str, float | None]:
        return dict(zip(account_ids, await asyncio.gather(*map(attempt, account_ids)), strict=True))

    return attempt_all
