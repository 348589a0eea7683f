"""Standings in Redis. A variant's counts and the ids of its counted matches share a hash tag."""

from typing import NamedTuple

from bura_rules.variants import Variant
from bura_serving.redis.client import Redis
from bura_serving.redis.script import Script

_APPLY = Script(__file__, "apply")
_READ = Script(__file__, "read", when_full=True)


class Standing(NamedTuple):
    played: int
    won: int


class Standings:
    def __init__(self, redis: Redis) -> None:
        self._redis = redis

    async def apply(self, variant: Variant, table_id: str, has_won: dict[str, bool]) -> None:
        pairs = [word for account, won in has_won.items() for word in (account, str(int(won)))]
        await self._redis.run(_APPLY, _keys(variant), table_id, *pairs, durable=True)

    async def of(self, variant: Variant, account_id: str) -> Standing:
        played, won = await self._redis.run(_READ, _keys(variant), account_id)
        return Standing(int(played or 0), int(won or 0))


def _keys(variant: Variant) -> list[str]:
    return [f"bura:{{standings-{variant.name}}}:{name}" for name in ("applied", "played", "won")]
