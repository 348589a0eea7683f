"""One consumer's outbox in Redis: the finished tables that it has yet to confirm."""

from typing import NamedTuple

from bura_serving.redis.client import Redis
from bura_serving.redis.script import Script
from bura_table.storage.keys import TableKeys, outbox_key
from bura_table.storage.store import TableStore

_LEASE = Script(__file__, "unix_ms", "lease", when_full=True)
_POSTPONE = Script(__file__, "unix_ms", "postpone", when_full=True)
_CONSUMED = Script(__file__, "retire", "consumed", when_full=True)

_LEASE_MS = 4000


class Leased(NamedTuple):
    waiting: int
    """Those that are due or leased, and not those put off until later."""
    due: int
    table_ids: list[str]


class ConsumerOutbox:
    def __init__(self, redis: Redis, store: TableStore, consumer: str) -> None:
        self._redis = redis
        self._store = store
        self._consumer = consumer

    async def lease(self, shard: int, limit: int) -> Leased:
        """Durable, so that no failover can roll back a match that has been delivered."""
        key = outbox_key(shard, self._consumer)
        waiting, due, leased = await self._redis.run(
            _LEASE, [key], limit, _LEASE_MS, durable=limit > 0
        )
        return Leased(waiting, due, [table_id.decode() for table_id in leased])

    async def postpone(self, keys: TableKeys, seconds: float) -> None:
        key = outbox_key(keys.shard, self._consumer)
        await self._redis.run(_POSTPONE, [key], keys.id, round(seconds * 1000))

    async def remove(self, keys: TableKeys, tombstone: bytes = b"", seconds: float = 0) -> None:
        """A `tombstone` says that Redis need no longer keep the match. It lasts for `seconds`."""
        own = (keys.log, keys.archive, keys.delivered, outbox_key(keys.shard, self._consumer))
        await self._redis.run(
            _CONSUMED,
            (*own, *self._store.outboxes(keys.shard)),
            *(keys.id, tombstone, max(1, int(seconds * 1000))),
        )
