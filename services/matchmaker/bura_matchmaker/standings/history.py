"""Each account's finished matches, in Redis."""

import time
from typing import Any

from bura.v1 import standings_pb2 as api
from bura_serving.calls.pages import Page
from bura_serving.redis.client import Redis
from bura_serving.redis.script import Script

_HISTORY = Script(__file__, "history")
_TIME_BYTES = 6
_SORT_KEY_BYTES = _TIME_BYTES + 4
"""The time, and enough of the table's id to tell apart matches that end together."""


class History:
    def __init__(self, redis: Redis, keep_days: float) -> None:
        self._redis = redis
        self._keep_ms = max(1, int(keep_days * 86_400_000))

    async def add(self, account_id: str, match: api.FinishedMatch) -> None:
        """Idempotent: the same match is the same bytes."""
        sort_key = match.finished_at.ToMilliseconds().to_bytes(_TIME_BYTES) + bytes.fromhex(
            match.table.id
        )
        entry = sort_key[:_SORT_KEY_BYTES] + match.SerializeToString(deterministic=True)
        await self._run(account_id, "add", entry, self._keep_ms, durable=True)

    async def page(self, account_id: str, page: Page) -> api.ListMatchesResponse:
        before = b"(" + page.after if page.after else b"+"
        entries = await self._run(account_id, "list", before, page.size + 1)
        return api.ListMatchesResponse(
            matches=[
                api.FinishedMatch.FromString(each[_SORT_KEY_BYTES:])
                for each in entries[: page.size]
            ],
            next_page_token=page.next_token([each[:_SORT_KEY_BYTES] for each in entries]),
        )

    async def delete(self, account_id: str) -> None:
        await self._run(account_id, "delete")

    async def _run(
        self, account_id: str, action: str, *details: bytes | int, durable: bool = False
    ) -> Any:
        oldest_kept = max(0, int(time.time() * 1000) - self._keep_ms).to_bytes(_TIME_BYTES)
        keys = [f"bura:history:{{{account_id}}}"]
        return await self._redis.run(_HISTORY, keys, action, oldest_kept, *details, durable=durable)
