"""One consumer's outbox in Redis: the finished tables that it has yet to confirm."""

from typing import NamedTuple

from bura_serving.redis.client import Redis
from bura_serving.redis.script import Script
from bura_table.storage.keys import SHARD_KEYS, TableKeys, outbox_key
from bura_table.storage.tombstones import Remains

_LEASE = Script(__file__, "unix_ms", "lease", when_full=True)
_POSTPONE = Script(__file__, "unix_ms", "postpone", when_full=True)
_CONSUMED = Script(__file__, "retire", "consumed", when_full=True)

LEASE_MS = 3000


class Backlog(NamedTuple):
    due: int
    waiting: int
    """Those that are due or leased, and not those put off until later."""


class ConsumerOutbox:
    def __init__(self, redis: Redis, consumer: str) -> None:
        self._redis = redis
        self._consumer = consumer

    def key(self, shard: int) -> str:
        return outbox_key(shard, self._consumer)

    async def lease(self, shard: int, limit: int) -> list[str]:
        """Durable, so that no failover can roll back a match that has been delivered."""
        leased = await self._redis.run(_LEASE, [self.key(shard)], limit, LEASE_MS, durable=True)
        return [table_id.decode() for table_id in leased]

    async def postpone(self, keys: TableKeys, seconds: float) -> None:
        await self._redis.run(_POSTPONE, [self.key(keys.shard)], keys.id, round(seconds * 1000))

    async def remove(self, keys: TableKeys, remains: Remains) -> None:
        await self._redis.run(
            _CONSUMED,
            (keys.archive, self.key(keys.shard), *SHARD_KEYS[keys.shard].outboxes),
            *(keys.id, remains.tombstone, remains.seconds * 1000),
        )
