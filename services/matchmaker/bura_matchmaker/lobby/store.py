"""The reads that span several features' keys, each in one step."""

from collections.abc import AsyncIterator, Iterable
from typing import NamedTuple

from bura.v1.matchmaker_pb2 import GetActivityResponse
from bura_matchmaker.bookings.booking import Booking
from bura_matchmaker.bookings.lua import BOOKINGS_LUA
from bura_matchmaker.bookings.store import readable_bookings
from bura_matchmaker.keys import SCRIPT_KEYS, TOURNAMENT_SCRIPT_KEYS
from bura_matchmaker.presence.lua import BLOCKS_LUA, PRESENCE_LUA
from bura_serving.redis.client import Redis
from bura_serving.redis.script import Script

_ACCOUNT = Script(__file__, *BOOKINGS_LUA, "account", when_full=True)
_ACTIVITY = Script(__file__, *BOOKINGS_LUA, "activity", when_full=True)
_ONLINE = Script(__file__, *PRESENCE_LUA, BLOCKS_LUA, "online", when_full=True)
_PARTICIPANTS = Script(__file__, "../prelude", "participants", when_full=True)


class AccountState(NamedTuple):
    bookings: list[Booking]
    invitation_codes: list[str]
    blocked: frozenset[str]
    """The accounts that a block parts from it, whoever made that."""


class LobbyStore:
    def __init__(self, redis: Redis) -> None:
        self._redis = redis

    async def state_of(self, account_id: str) -> AccountState:
        blocks, bookings, codes = await self._redis.run(_ACCOUNT, SCRIPT_KEYS, account_id, "all")
        blocked = frozenset(blocks.decode().split())
        return AccountState(readable_bookings(bookings), [code.decode() for code in codes], blocked)

    async def blocked_for(self, account_id: str) -> frozenset[str]:
        """As `AccountState.blocked`. A visitor, who has no id, has none."""
        blocks = await self._redis.run(_ACCOUNT, SCRIPT_KEYS, account_id) if account_id else b""
        return frozenset(blocks.decode().split())

    async def online_among(self, account_id: str, others: Iterable[str]) -> set[str]:
        """Without those that a block parts from it."""
        found = await self._redis.run(_ONLINE, SCRIPT_KEYS, account_id, *others)
        return {each.decode() for each in found}

    async def participants(self) -> AsyncIterator[set[str]]:
        """In batches, every account in live play. Seats come last, since the rest lead to one."""
        for held in ("tickets", "invitations", "tournaments", "seats"):
            cursor = None
            while cursor != b"0":
                cursor, found = await self._redis.run(
                    _PARTICIPANTS, TOURNAMENT_SCRIPT_KEYS, held, cursor or 0
                )
                yield {each.decode() for each in found}

    async def activity(self) -> GetActivityResponse:
        return (await self.activity_and_online())[0]

    async def activity_and_online(self) -> tuple[GetActivityResponse, int]:
        waiting, playing, tables, notice, online = await self._redis.run(_ACTIVITY, SCRIPT_KEYS)
        return GetActivityResponse(
            players_waiting=waiting,
            players_playing=playing,
            live_tables=tables,
            maintenance=notice is not None,
            notice=notice and notice.decode(),
        ), online
