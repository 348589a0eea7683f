"""Each account's finished matches in Redis: all of them, or those not yet in the archive."""

import asyncio
import time
from collections.abc import AsyncIterator, Iterable
from typing import Any

from bura.v1.standings_pb2 import FinishedMatch
from bura_serving.calls.text import ERASED_NAME
from bura_serving.redis.client import Redis
from bura_serving.redis.script import Script

BATCH_SIZE = 100

_ADD = Script(__file__, "history")
_READ_OR_SHRINK = Script(__file__, "history", when_full=True)
_TIME_BYTES = 6
_SORT_KEY_BYTES = _TIME_BYTES + 4
"""The time, and enough of the table's id to tell apart matches that end together."""
_CONCURRENT_SEARCHES = 20


def sort_key_of(match: FinishedMatch) -> bytes:
    """It is also the cursor in a page token, here and in the archive."""
    time_ms = match.finished_at.ToMilliseconds()
    return (time_ms.to_bytes(_TIME_BYTES) + bytes.fromhex(match.table.id))[:_SORT_KEY_BYTES]


class History:
    def __init__(self, redis: Redis, keep_days: float) -> None:
        self._redis = redis
        self._keep_ms = max(1, int(keep_days * 86_400_000))

    async def add(self, account_id: str, match: FinishedMatch) -> None:
        """Idempotent."""
        await self._run(account_id, "add", _stored(match), self._keep_ms, durable=True)

    async def batches(
        self, account_id: str, before: bytes = b"", first_size: int = BATCH_SIZE
    ) -> AsyncIterator[list[FinishedMatch]]:
        """Newest first, from a sort key or from the start."""
        size = first_size
        while entries := await self._run(account_id, "list", _bound(before), size):
            yield list(map(_parsed, entries))
            if len(entries) < size:
                return
            before, size = entries[-1][:_SORT_KEY_BYTES], BATCH_SIZE

    async def remove(self, account_id: str, matches: Iterable[FinishedMatch]) -> None:
        await self._run(account_id, "remove", *map(sort_key_of, matches))

    async def delete(self, account_id: str) -> None:
        await self._run(account_id, "delete")

    async def scan_ids(self) -> AsyncIterator[list[str]]:
        async for keys in self._redis.scan(_key("*")):
            yield [key.partition("{")[2].removesuffix("}") for key in keys]

    async def erase_name(self, erased_id: str) -> None:
        """From everyone's history: its own may be gone, and so cannot say whom it played."""
        async for ids in self.scan_ids():
            for start in range(0, len(ids), _CONCURRENT_SEARCHES):
                some = ids[start : start + _CONCURRENT_SEARCHES]
                await asyncio.gather(*(self._erase_name_in(each, erased_id) for each in some))

    async def _erase_name_in(self, account_id: str, erased_id: str) -> None:
        last = None
        while last != b"":
            search = _bound(last or b""), BATCH_SIZE, erased_id.encode()
            last, found = await self._run(account_id, "search", *search, with_expired=True)
            for entry in found:
                match = _parsed(entry)
                for player in match.table.players:
                    if player.account_id == erased_id:
                        player.name = ERASED_NAME
                if (erased := _stored(match)) != entry:
                    await self._run(account_id, "replace", entry, erased, durable=True)

    async def _run(
        self,
        account_id: str,
        action: str,
        *details: bytes | int,
        durable: bool = False,
        with_expired: bool = False,
    ) -> Any:
        oldest_ms = 0 if with_expired else max(0, int(time.time() * 1000) - self._keep_ms)
        script = _ADD if action == "add" else _READ_OR_SHRINK
        arguments = action, oldest_ms.to_bytes(_TIME_BYTES), *details
        return await self._redis.run(script, [_key(account_id)], *arguments, durable=durable)


def _key(account_id: str) -> str:
    return f"bura:history:{{{account_id}}}"


def _bound(before: bytes) -> bytes:
    return b"(" + before if before else b"+"


def _stored(match: FinishedMatch) -> bytes:
    return sort_key_of(match) + match.SerializeToString(deterministic=True)


def _parsed(entry: bytes) -> FinishedMatch:
    return FinishedMatch.FromString(entry[_SORT_KEY_BYTES:])
