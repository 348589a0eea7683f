"""The reads that span several features' keys, each in one step."""

from typing import NamedTuple

from bura.v1.matchmaker_pb2 import GetActivityResponse
from bura_matchmaker.bookings.booking import Booking
from bura_matchmaker.bookings.lua import BOOKINGS_LUA
from bura_matchmaker.bookings.store import readable_bookings
from bura_matchmaker.keys import SCRIPT_KEYS
from bura_serving.redis.client import Redis
from bura_serving.redis.script import Script

_ACCOUNT = Script(__file__, *BOOKINGS_LUA, "account", when_full=True)
_ACTIVITY = Script(__file__, *BOOKINGS_LUA, "activity", when_full=True)


class AccountState(NamedTuple):
    bookings: list[Booking]
    invitation_codes: list[str]
    blocked: frozenset[str]
    """The accounts that a block parts from it, whoever made that."""


class LobbyStore:
    def __init__(self, redis: Redis) -> None:
        self._redis = redis

    async def state_of(self, account_id: str) -> AccountState:
        bookings, codes, *blocks = await self._redis.run(_ACCOUNT, SCRIPT_KEYS, account_id)
        blocked = frozenset(other.decode() for others in blocks for other in others)
        return AccountState(readable_bookings(bookings), [code.decode() for code in codes], blocked)

    async def activity(self) -> GetActivityResponse:
        waiting, playing, tables, notice = await self._redis.run(_ACTIVITY, SCRIPT_KEYS)
        return GetActivityResponse(
            players_waiting=waiting,
            players_playing=playing,
            live_tables=tables,
            maintenance=notice is not None,
            notice=notice and notice.decode(),
        )
