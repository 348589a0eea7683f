"""Finds guests by name, for operators. An entry may be stale, so check it against the account."""

import time
from typing import Any

from bura_matchmaker.accounts.names import digest_of, sign_in_form
from bura_matchmaker.values import read_value
from bura_serving.redis.client import Redis
from bura_serving.redis.script import Script

_INDEX = Script(__file__, "guest_index")
_READ_OR_REMOVE = Script(__file__, "guest_index", when_full=True)
_COMPARE_AND_SWAP = Script(__file__, "compare_and_swap", when_full=True)
_COMPLETE_KEY = "bura:{guests}:indexed"


class GuestIndex:
    def __init__(self, redis: Redis) -> None:
        self._redis = redis

    async def add(self, name: str, account_id: str, expires_at: float) -> None:
        await self._run(name, "add", account_id, int(expires_at * 1000))

    async def remove(self, name: str, account_id: str) -> None:
        await self._run(name, "remove", account_id)

    async def ids(self, name: str, skipped: int, count: int) -> list[str]:
        """The last used first."""
        return [each.decode() for each in await self._run(name, "list", skipped, count)]

    async def is_complete(self) -> bool:
        """Whether it has the guests that version 0.1.0 made."""
        return bool(await read_value(self._redis, _COMPLETE_KEY))

    async def mark_complete(self) -> None:
        await self._redis.run(_COMPARE_AND_SWAP, [_COMPLETE_KEY], "", 1, "")

    async def _run(self, name: str, action: str, *details: str | int) -> Any:
        keys = [f"bura:guests:{{{digest_of(sign_in_form(name))}}}"]
        script = _INDEX if action == "add" else _READ_OR_REMOVE
        return await self._redis.run(script, keys, action, int(time.time() * 1000), *details)
