"""A copy in Redis of the feed's revocations, for a replica that cannot read the feed."""

from bura.internal.v1.feed_pb2 import ListChangesResponse
from bura_serving.auth.tokens import Identity
from bura_serving.redis.client import Redis
from bura_serving.redis.script import Script
from bura_table.storage.keys import revoked_key

_REVOKED = Script(__file__, "revoked", when_full=True)


class StoredRevocations:
    def __init__(self, redis: Redis) -> None:
        self._redis = redis

    async def read(self, page: ListChangesResponse) -> None:
        """A reader of the feed."""
        if kept := [each.revocation for each in page.changes if each.revocation.keep_seconds]:
            keys = [revoked_key(each.account_id) for each in kept]
            values = [value for each in kept for value in (each.generation, each.keep_seconds)]
            await self._redis.run(_REVOKED, keys, *values, durable=True)

    async def is_revoked(self, caller: Identity) -> bool:
        first_valid: int = await self._redis.run(_REVOKED, [revoked_key(caller.id)])
        return caller.generation < first_valid
