"""Finished tables in Redis: packing their logs, finding them, and taking a name out of them."""

import asyncio
import json
import zlib
from collections.abc import AsyncIterator, Callable
from contextlib import suppress
from typing import Any, NamedTuple

from bura_serving.redis.client import Redis, StorageUnavailable
from bura_serving.redis.script import Script
from bura_table.domain.state import TableState
from bura_table.domain.timeline import Pause
from bura_table.storage import tombstones
from bura_table.storage.keys import SHARD_KEYS, TableKeys, pattern_of, table_id_in, table_keys
from bura_table.storage.packing import compressed, decompressed, frames_of, with_names
from bura_table.storage.store import TableStore

_COMPACT = Script(__file__, "unix_ms", "enqueue", "retire", "compact", when_full=True)
_PEEK = Script(__file__, "log", "peek", when_full=True)
_EDIT = Script(__file__, "edit", when_full=True)

_UNDELIVERED_MS = 90 * 86_400_000
"""However short its retention, a match waits this long for a consumer that is away."""
_OPENING_BYTES = 4096
"""More than any log's first entry takes, packed or not."""
_MAX_SWAPS = 8


class KeySummary(NamedTuple):
    """What a scan reads of a table's keys: how each log starts, but none of them whole."""

    keys: TableKeys
    opening: bytes
    damaged_opening: bytes
    packed_start: bytes
    ttl_ms: int
    """Of the packed log. Negative if it has none."""
    is_in_outbox: bool

    @property
    def is_packed(self) -> bool:
        return bool(self.packed_start) and not self.packed_start.startswith(tombstones.PREFIX)

    @property
    def packed_opening(self) -> bytes:
        with suppress(zlib.error):
            return zlib.decompressobj().decompress(self.packed_start, _OPENING_BYTES)
        return b""


class FinishedTables:
    def __init__(self, redis: Redis, store: TableStore) -> None:
        self._redis = redis
        self._store = store

    async def compact(
        self, keys: TableKeys, final: TableState, entries: list[bytes], ttl_seconds: float
    ) -> None:
        """Packs the log, if it still ends at `final`. No consumer gets a load test."""
        packed = await _compress(frames_of(entries))
        outboxes = [] if final.setup.is_load_test else self._store.outboxes(keys.shard)
        await self._replace_log(keys, outboxes, final.head, packed, ttl_seconds)

    async def clean_up(self, keys: TableKeys) -> None:
        """Deletes the deadline and live keys of a table that is packed, or has no log."""
        await self._replace_log(
            keys, self._store.outboxes(keys.shard), head=b"", packed=b"", ttl_seconds=0
        )

    async def table_ids(self) -> AsyncIterator[str]:
        """Each id once. Logs come first, so that a table packed meanwhile is not missed."""
        seen: set[str] = set()
        for name in ("log", "archive"):
            async for keys in self._redis.scan(pattern_of(name)):
                for table_id in set(map(table_id_in, keys)) - seen:
                    seen.add(table_id)
                    yield table_id

    async def scan(self, name: str, cursor: str) -> tuple[str, list[KeySummary]]:
        """A page of the tables that have that key. The cursor is empty at the start and the end."""
        cursor, keys = await self._redis.scan_page(pattern_of(name), cursor)
        return cursor, await asyncio.gather(*(self.summary(table_id_in(key)) for key in keys))

    async def summary(self, table_id: str) -> KeySummary:
        keys = table_keys(table_id)
        read = (keys.log, keys.damaged, keys.archive, SHARD_KEYS[keys.shard].archive_outbox)
        return KeySummary(keys, *await self._redis.run(_PEEK, read, table_id, _OPENING_BYTES))

    async def pauses(self, shard: int) -> list[Pause]:
        stored = await self._edit([SHARD_KEYS[shard].clock], "pauses")
        return [Pause(*pause) for pause in json.loads(stored)]

    async def is_undelivered(self, shard: int, result: bytes) -> bool:
        keys = SHARD_KEYS[shard]
        return bool(await self._edit([keys.outbox, keys.house_outbox], "has", result))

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
        self, keys: TableKeys, outboxes: list[str], head: bytes, packed: bytes, ttl_seconds: float
    ) -> None:
        shard = SHARD_KEYS[keys.shard]
        own = (keys.log, keys.archive, keys.presence, keys.chat, keys.delivered)
        ttl_ms = max(1, int(ttl_seconds * 1000))
        await self._redis.run(
            _COMPACT,
            (*own, shard.deadlines, shard.house_deadlines, *outboxes),
            *(keys.id, head, packed, ttl_ms, max(ttl_ms, _UNDELIVERED_MS)),
        )


async def _compress(frames: bytes) -> bytes:
    """zlib releases the GIL, and can take tens of milliseconds over the longest logs."""
    return await asyncio.to_thread(compressed, frames)
