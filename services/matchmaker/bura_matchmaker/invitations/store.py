"""Invitations and their indexes in Redis."""

import json
from collections.abc import AsyncIterator
from typing import Any

from bura_matchmaker.bookings.lua import BOOKINGS_LUA, SEATING_LUA
from bura_matchmaker.bookings.store import BookingStore
from bura_matchmaker.invitations.invitation import KEEP_SECONDS, Attendance, Invitation
from bura_matchmaker.keys import INVOLVED_KEY, LISTED_INVITATIONS_KEY, SCRIPT_KEYS, invitation_key
from bura_matchmaker.presence.lua import BLOCKS_LUA
from bura_matchmaker.values import read_value
from bura_serving.redis.client import Redis
from bura_serving.redis.script import Script

_SWAP = Script(__file__, *SEATING_LUA, "swap")
_ATTENDANCE = Script(__file__, *BOOKINGS_LUA, BLOCKS_LUA, "attendance", when_full=True)
_CODES_OF = Script(__file__, "codes_of", when_full=True)
_LISTED = Script(__file__, "listed", when_full=True)


class InvitationStore:
    def __init__(self, redis: Redis, bookings: BookingStore, presence_seconds: float) -> None:
        self._redis = redis
        self._bookings = bookings
        self._presence_ms = int(presence_seconds * 1000)

    async def read(self, code: str) -> bytes:
        return await read_value(self._redis, invitation_key(code))

    async def codes_of(self, account_id: str) -> list[str]:
        """Of those that its stream shows."""
        entries = await self._redis.run(_CODES_OF, [INVOLVED_KEY], account_id)
        return [each.decode().rpartition("|")[2] for each in entries]

    async def listed_codes(self, most: int) -> list[str]:
        return [
            each.decode() for each in await self._redis.run(_LISTED, [LISTED_INVITATIONS_KEY], most)
        ]

    async def scan_codes(self) -> AsyncIterator[str]:
        async for keys in self._redis.scan(invitation_key("*")):
            for key in keys:
                yield key.rpartition(":")[2]

    async def attendance(self, people: list[str], actor: str) -> Attendance:
        """The `actor`, if there is one, is calling, and so is present."""
        now_ms, rows = await self._redis.run(_ATTENDANCE, SCRIPT_KEYS, actor, *people)
        at = Attendance(now_ms, {actor}, {actor}, {}, set())
        for account_id, row in zip(people, rows, strict=True):
            is_present, is_online, at.rated_since[account_id], is_blocked = row
            for group, is_in in (
                (at.present, is_present),
                (at.online, is_online),
                (at.blocked, is_blocked),
            ):
                if is_in:
                    group.add(account_id)
        return at

    async def swap(
        self, code: str, old: bytes, new: Invitation, at: Attendance, actor: str, starts: bool
    ) -> bool:
        """With `starts`, it also books the table, or raises why it cannot."""
        change = {
            "actor": actor,
            "members": new.members(at.now_ms),
            "is_listed": new.is_in_lobby(at),
            "leaving_when_rated": new.leaving_when_rated,
        } | ({"booking": new.booking.as_json()} if starts else {})
        return await self._swap(code, old, new.model_dump_json().encode(), change)

    async def unindex(self, code: str) -> None:
        """Unless it exists."""
        await self._swap(code, b"", b"", {"actor": "", "members": []})

    async def _swap(self, code: str, old: bytes, new: bytes, change: dict[str, Any]) -> bool:
        settings = {
            "code": code,
            "max_tables": self._bookings.max_tables,
            "presence_ms": self._presence_ms,
            "keep_seconds": KEEP_SECONDS,
        }
        keys = [*SCRIPT_KEYS, invitation_key(code)]
        outcome, _ = await self._bookings.run_or_refuse(
            _SWAP, keys, old, new, json.dumps(change | settings)
        )
        return outcome == b"stored"
