"""Finished tables in Redis: packing their logs, finding them, and taking a name out of them."""

import asyncio
import json
from collections.abc import AsyncIterator, Callable
from typing import Any

from bura_serving.redis.client import Redis, StorageUnavailable
from bura_serving.redis.script import Script
from bura_table.domain.state import TableState
from bura_table.domain.timeline import Pause
from bura_table.storage.keys import SHARD_KEYS, TableKeys, pattern_of, table_id_in
from bura_table.storage.packing import compressed, decompressed, frames_of, with_names
from bura_table.storage.tombstones import Remains

_COMPACT = Script(__file__, "retire", "compact", when_full=True)
_EDIT = Script(__file__, "edit", when_full=True)

_MAX_SWAPS = 8


class FinishedTables:
    def __init__(self, redis: Redis) -> None:
        self._redis = redis

    async def compact(
        self, keys: TableKeys, final: TableState, entries: list[bytes], remains: Remains
    ) -> None:
        """Packs the log, if it still ends at `final`."""
        await self._replace_log(keys, final.head, await _compress(frames_of(entries)), remains)

    async def clean_up(self, keys: TableKeys) -> None:
        """Deletes the deadline and live keys of a table that is packed, or has no log."""
        await self._replace_log(keys, head=b"", packed=b"", remains=Remains(b"", 0))

    async def table_ids(self) -> AsyncIterator[str]:
        """Each id once. Logs come first, so that a table packed meanwhile is not missed."""
        seen: set[str] = set()
        for name in ("log", "archive"):
            async for keys in self._redis.scan(pattern_of(name)):
                for table_id in set(map(table_id_in, keys)) - seen:
                    seen.add(table_id)
                    yield table_id

    async def pauses(self, shard: int) -> list[Pause]:
        stored = await self._edit([SHARD_KEYS[shard].clock], "pauses")
        return [Pause(*pause) for pause in json.loads(stored)]

    async def rename(self, keys: TableKeys, name_of: Callable[[int, str], str | None]) -> None:
        """Changes names in a packed log, which keeps the life that it has left."""
        packed = await self._edit([keys.archive], "get")
        for _ in range(_MAX_SWAPS):
            frames = decompressed(packed) if packed else b""
            if not frames or (edited := with_names(frames, name_of)) == frames:
                return
            swap = ("swap", packed, await _compress(edited))
            packed = await self._edit([keys.archive], *swap, durable=True)
        raise StorageUnavailable

    async def delete(self, key: str) -> None:
        await self._edit([key], "delete", durable=True)

    async def _edit(self, keys: list[str], *action: str | bytes, durable: bool = False) -> Any:
        return await self._redis.run(_EDIT, keys, *action, durable=durable)

    async def _replace_log(
        self, keys: TableKeys, head: bytes, packed: bytes, remains: Remains
    ) -> None:
        shard = SHARD_KEYS[keys.shard]
        live = (keys.presence, keys.chat, keys.options, keys.seen, keys.mutes, keys.channel)
        await self._redis.run(
            _COMPACT,
            (keys.log, keys.archive, *live, shard.deadlines, *shard.outboxes),
            *(keys.id, head, packed, remains.tombstone, remains.seconds * 1000),
            durable=True,
        )


async def _compress(frames: bytes) -> bytes:
    """zlib releases the GIL, and can take tens of milliseconds over the longest logs."""
    return await asyncio.to_thread(compressed, frames)
