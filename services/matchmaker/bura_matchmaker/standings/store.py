"""Standings in Redis. A variant's standings and the ids of its applied matches share a hash tag."""

import json
from collections.abc import Sequence
from typing import NamedTuple, TypeAlias

from bura.v1 import account_pb2
from bura.v1 import standings_pb2 as api
from bura_matchmaker.accounts.account import Account
from bura_matchmaker.standings.ratings import Opponents, Standing, after_match
from bura_matchmaker.values import MAX_ATTEMPTS
from bura_rules.variants import VARIANTS, Variant
from bura_serving.redis.client import Redis, StorageUnavailable
from bura_serving.redis.script import Script
from bura_wire.terms import variant_to_proto

_APPLY = Script(__file__, "boards", "listing", "apply")
_READ = Script(__file__, "boards", "read", when_full=True)
_RELIST = Script(__file__, "boards", "listing", "relist", when_full=True)

Board: TypeAlias = api.Board.ValueType


class Row(NamedTuple):
    account_id: str
    stored: bytes
    opponents: bytes
    """In a hash of its own, and empty if none were kept."""
    rank: int

    @property
    def standing(self) -> Standing:
        opponents = Opponents(*json.loads(self.opponents or b"[]"))
        return Standing(*json.loads(self.stored or b"[]"))._replace(opponents=opponents)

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
            provisional=standing.is_provisional,
        )


class Competitor(NamedTuple):
    account_id: str
    """Empty for the computer."""
    account: Account | None
    """None once it is deleted. Its standing is then read, and not written."""


def board_of(account: Account, standing: Standing) -> Board:
    if standing.is_provisional:
        return api.BOARD_UNSPECIFIED
    return api.BOARD_BOTS if account.kind == account_pb2.ACCOUNT_KIND_BOT else api.BOARD_PEOPLE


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
        ids = [seat.account_id for seat in seats]
        for _ in range(MAX_ATTEMPTS):
            _, rows = await self._read(variant, api.BOARD_UNSPECIFIED, "accounts", *ids)
            before = [row.standing for row in rows]
            after = after_match(before, ids, winning_side, is_rated)
            changes = [new.rating - old.rating for old, new in zip(before, after, strict=True)]
            arguments: list[str | bytes | int] = [json.dumps(changes if is_rated else [])]
            for (_, account), row, new in zip(seats, rows, after, strict=True):
                if account:
                    met = json.dumps(new.opponents, separators=(",", ":")) if is_rated else ""
                    arguments += [account.id, row.stored, json.dumps(new[:-1]), met]
                    arguments += _listing(account, new)
            if applied := await self._redis.run(_APPLY, keys, *arguments, durable=True):
                return list(json.loads(applied))
        raise StorageUnavailable

    async def of(
        self, variant: Variant, account_id: str, board: Board = api.BOARD_UNSPECIFIED
    ) -> Row:
        return (await self._read(variant, board, "accounts", account_id))[1][0]

    async def messages_of(self, account_id: str) -> list[api.Standing]:
        return [(await self.of(each, account_id)).as_message(each) for each in VARIANTS.values()]

    async def leaders(
        self, variant: Variant, board: Board, skipped: int, count: int
    ) -> tuple[int, list[Row]]:
        """Returns the leaderboard's size, and the rows."""
        return await self._read(variant, board, "positions", skipped, skipped + count - 1)

    async def relist(self, account: Account) -> None:
        """Puts it on the boards that its ban, its kind and its standings call for."""
        for variant in VARIANTS.values():
            await self.relist_row(variant, account, await self.of(variant, account.id))

    async def relist_row(self, variant: Variant, account: Account, row: Row) -> None:
        listing = _listing(account, row.standing)
        await self._redis.run(_RELIST, _keys(variant), account.id, row.stored, *listing)

    async def unlist(self, account_id: str, and_delete: bool) -> None:
        for variant in VARIANTS.values():
            await self._redis.run(_RELIST, _keys(variant), account_id, "delete" * and_delete, "", 0)

    async def _read(self, variant: Variant, *which: str | int) -> tuple[int, list[Row]]:
        total, rows = await self._redis.run(_READ, _keys(variant), *which)
        return total, [Row(account.decode(), *rest) for account, *rest in rows]


def _listing(account: Account, standing: Standing) -> tuple[int | str, int]:
    """The score and the board that listing.lua takes."""
    is_listed = account.ban is None and standing.rated_played
    return standing.rank_score if is_listed else "", board_of(account, standing)


def _prefix(variant: Variant) -> str:
    return f"bura:{{standings-{variant.name}}}"


def _keys(variant: Variant) -> list[str]:
    names = ("standings", "opponents", "board", "people-board", "bots-board")
    return [f"{_prefix(variant)}:{name}" for name in names]
