"""The list of revocations that every service polls."""

from bura.internal.v1 import access_pb2
from bura_serving.auth.revocations import Revocations
from bura_serving.redis.client import Redis
from bura_serving.redis.script import Script

_REVOCATIONS = Script(__file__, "revocations", when_full=True)
_KEYS = ["bura:{revocations}:list"]
_PAGE_SIZE = 1000
_OVERLAP_MICROSECONDS = 5_000_000
"""Allows for clock skew: after a failover, another server's clock scores the entries."""


class RevocationList:
    def __init__(self, redis: Redis, token_seconds: int, local: Revocations) -> None:
        self._redis = redis
        self._keep_seconds = max(token_seconds, 3600) + 60
        self._local = local

    async def add(self, account_id: str, generation: int, banned: bool = False) -> None:
        revocation = access_pb2.Revocation(
            account_id=account_id,
            generation=generation,
            banned=banned,
            keep_seconds=self._keep_seconds,
        )
        await self._redis.run(
            _REVOCATIONS,
            _KEYS,
            "add",
            self._keep_seconds,
            revocation.SerializeToString(),
            durable=True,
        )
        self._local.apply(revocation)

    async def since(self, cursor: str) -> access_pb2.ListRevocationsResponse:
        now, found = await self._redis.run(_REVOCATIONS, _KEYS, "list", 0, cursor or 0, _PAGE_SIZE)
        more = len(found) == 2 * _PAGE_SIZE
        return access_pb2.ListRevocationsResponse(
            revocations=map(access_pb2.Revocation.FromString, found[::2]),
            cursor=found[-1].decode() if more else str(now - _OVERLAP_MICROSECONDS),
            more=more,
        )
