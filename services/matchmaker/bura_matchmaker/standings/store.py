"""Standings in Redis. A variant's standings and the ids of its applied matches share a hash tag."""

import json
from collections.abc import Sequence
from typing import NamedTuple

from bura.v1 import standings_pb2 as api
from bura_matchmaker.standings.ratings import Standing, after_match
from bura_matchmaker.values import MAX_ATTEMPTS
from bura_rules.variants import VARIANTS, Variant
from bura_serving.redis.client import Redis, StorageUnavailable
from bura_serving.redis.script import Script
from bura_wire.terms import variant_to_proto

_APPLY = Script(__file__, "apply")
_READ = Script(__file__, "read", when_full=True)
_UNLIST = Script(__file__, "unlist", when_full=True)


class Row(NamedTuple):
    account_id: str
    stored: bytes
    rank: int

    @property
    def standing(self) -> Standing:
        return Standing(*json.loads(self.stored or b"[]"))

    def as_message(self, variant: Variant) -> api.Standing:
        standing = self.standing
        return api.Standing(
            variant=variant_to_proto(variant),
            played=standing.played,
            won=standing.won,
            rated_played=standing.rated_played,
            rating=standing.rating,
            deviation=standing.deviation,
            rank_score=standing.rank_score,
            rank=self.rank,
        )


class Competitor(NamedTuple):
    account_id: str
    """Empty for the computer, or for a deleted account."""
    may_be_listed: bool


class StandingStore:
    def __init__(self, redis: Redis) -> None:
        self._redis = redis

    async def apply(
        self,
        variant: Variant,
        table_id: str,
        seats: Sequence[Competitor],
        winning_side: int,
        is_rated: bool,
    ) -> list[int]:
        """Returns the rating changes by seat, the same on a repeat."""
        keys = [*_keys(variant), f"{_prefix(variant)}:applied:{table_id}"]
        for _ in range(MAX_ATTEMPTS):
            _, rows = await self._read(variant, "accounts", *(seat.account_id for seat in seats))
            before = [row.standing for row in rows]
            after = after_match(before, winning_side, is_rated)
            changes = [new.rating - old.rating for old, new in zip(before, after, strict=True)]
            arguments: list[str | bytes | int] = [json.dumps(changes if is_rated else [])]
            for seat, row, new in zip(seats, rows, after, strict=True):
                if seat.account_id:
                    score = new.rank_score if is_rated and seat.may_be_listed else ""
                    arguments += [seat.account_id, row.stored, json.dumps(new), score]
            if applied := await self._redis.run(_APPLY, keys, *arguments, durable=True):
                return list(json.loads(applied))
        raise StorageUnavailable

    async def of(self, variant: Variant, account_id: str) -> Row:
        return (await self._read(variant, "accounts", account_id))[1][0]

    async def messages_of(self, account_id: str) -> list[api.Standing]:
        return [(await self.of(each, account_id)).as_message(each) for each in VARIANTS.values()]

    async def leaders(self, variant: Variant, skipped: int, count: int) -> tuple[int, list[Row]]:
        """Returns the leaderboard's size, and the rows."""
        return await self._read(variant, "ranks", skipped, skipped + count - 1)

    async def set_listed(self, account_id: str, is_listed: bool) -> None:
        for variant in VARIANTS.values():
            standing = (await self.of(variant, account_id)).standing
            how = standing.rank_score if is_listed and standing.rated_played else "hide"
            await self._redis.run(_UNLIST, _keys(variant), account_id, how)

    async def delete(self, account_id: str) -> None:
        for variant in VARIANTS.values():
            await self._redis.run(_UNLIST, _keys(variant), account_id, "delete")

    async def _read(self, variant: Variant, *which: str | int) -> tuple[int, list[Row]]:
        total, rows = await self._redis.run(_READ, _keys(variant), *which)
        return total, [Row(account.decode(), stored, rank) for account, stored, rank in rows]


def _prefix(variant: Variant) -> str:
    return f"bura:{{standings-{variant.name}}}"


def _keys(variant: Variant) -> list[str]:
    return [f"{_prefix(variant)}:{name}" for name in ("standings", "board")]
