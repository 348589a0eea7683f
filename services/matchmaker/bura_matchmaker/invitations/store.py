"""Invitations and their indexes in Redis."""

import json
from collections.abc import Iterable, Sequence
from typing import Any

from bura_matchmaker.bookings.lua import SEATING_LUA
from bura_matchmaker.bookings.store import BookingStore
from bura_matchmaker.invitations.invitation import KEEP_SECONDS, Attendance, Invitation
from bura_matchmaker.keys import (
    INVOLVED_KEY,
    LISTED_INVITATIONS_KEY,
    SCRIPT_KEYS,
    invitation_key,
    invitations_of_key,
)
from bura_matchmaker.values import read_value
from bura_serving.redis.client import Redis
from bura_serving.redis.script import Script
from bura_serving.refusals import players_unavailable

_SWAP = Script(__file__, *SEATING_LUA, "swap")
_ATTENDANCE = Script(__file__, *SEATING_LUA, "attendance", when_full=True)
_CODES_OF = Script(__file__, "codes_of", when_full=True)
_CODES_NAMING = Script(__file__, "codes_naming", when_full=True)
_LISTED = Script(__file__, "listed", when_full=True)
_READ_ALL = Script(__file__, "read_all", when_full=True)
_READ_AT_ONCE = 250


class InvitationStore:
    def __init__(self, redis: Redis, bookings: BookingStore, presence_seconds: float) -> None:
        self._redis = redis
        self._bookings = bookings
        self._presence_ms = int(presence_seconds * 1000)

    async def read(self, code: str) -> bytes:
        return await read_value(self._redis, invitation_key(code))

    async def read_all(self, codes: Sequence[str]) -> dict[str, bytes]:
        """Without those that have expired."""
        stored = []
        for start in range(0, len(codes), _READ_AT_ONCE):
            keys = [invitation_key(code) for code in codes[start : start + _READ_AT_ONCE]]
            stored += await self._redis.run(_READ_ALL, keys)
        return {code: each for code, each in zip(codes, stored, strict=True) if each}

    async def codes_of(self, account_id: str) -> list[str]:
        """Of those that its stream shows."""
        entries = await self._redis.run(_CODES_OF, [INVOLVED_KEY], account_id)
        return [each.decode().rpartition("|")[2] for each in entries]

    async def listed_codes(self, most: int) -> list[str]:
        return [
            each.decode() for each in await self._redis.run(_LISTED, [LISTED_INVITATIONS_KEY], most)
        ]

    async def codes_naming(self, account_id: str) -> list[str]:
        found = await self._redis.run(_CODES_NAMING, [invitations_of_key(account_id)])
        return [each.decode() for each in found]

    async def attendance(self, invitations: Iterable[Invitation], actor: str = "") -> Attendance:
        """Of all their people. The `actor`, if there is one, is calling, and so is present."""
        kinds = {e.id: e.kind for invitation in invitations for e in invitation.seats if e and e.id}
        players = json.dumps([{"id": each, "kind": kind} for each, kind in kinds.items()])
        now_ms, knows_blocks, rows = await self._redis.run(_ATTENDANCE, SCRIPT_KEYS, actor, players)
        if actor and not knows_blocks and kinds.keys() - {actor}:
            raise players_unavailable()
        at = Attendance(now_ms, {actor}, {actor}, set(), {}, {})
        for account_id, row in zip(kinds, rows, strict=True):
            *answers, table_id, at.rated_since[account_id] = row
            for group, is_in in zip((at.present, at.online, at.blocked), answers, strict=True):
                if is_in:
                    group.add(account_id)
            if table_id:
                at.held_by[account_id] = table_id.decode()
        return at

    async def swap(
        self,
        code: str,
        old: bytes,
        new: Invitation,
        at: Attendance,
        actor: str,
        starts: bool = False,
        must_be_free: bool = False,
    ) -> bool:
        """With `starts`, it also books the table, or raises why it cannot. With `must_be_free`, it
        raises if the booking would refuse the players so far."""
        change = {
            "actor": actor,
            "people": new.people,
            "members": new.members(at.now_ms),
            "is_listed": new.is_in_lobby(at),
            "leaving_when_rated": new.leaving_when_rated,
            "starts": starts,
        } | ({"booking": new.booking.as_json()} if starts or must_be_free else {})
        return await self._swap(code, old, new.model_dump_json().encode(), change)

    async def unindex(self, code: str) -> None:
        """Unless it exists."""
        await self._swap(code, b"", b"", {"actor": "", "people": [], "members": []})

    async def _swap(self, code: str, old: bytes, new: bytes, change: dict[str, Any]) -> bool:
        settings = {
            "code": code,
            "max_tables": self._bookings.max_tables,
            "presence_ms": self._presence_ms,
            "keep_seconds": KEEP_SECONDS,
        }
        keys = [*SCRIPT_KEYS, invitation_key(code), *map(invitations_of_key, change["people"])]
        outcome, _ = await self._bookings.run_or_refuse(
            _SWAP, keys, old, new, json.dumps(change | settings)
        )
        return outcome == b"stored"
