"""Strikes in Redis. They change by compare-and-swap, in the step that releases the booking."""

import json

from bura.v1 import game_pb2
from bura_matchmaker.bookings.booking import Booking
from bura_matchmaker.bookings.lua import BOOKINGS_LUA
from bura_matchmaker.bookings.strikes import Strikes, strikes_after
from bura_matchmaker.keys import SCRIPT_KEYS
from bura_serving.redis.client import Redis
from bura_serving.redis.script import Script

_READ = Script(__file__, *BOOKINGS_LUA, "read_strikes", when_full=True)
_SWAP = Script(__file__, *BOOKINGS_LUA, "swap_strikes", when_full=True)


class StrikeStore:
    def __init__(self, redis: Redis, abort_wait: float) -> None:
        self._redis = redis
        self._first_wait_ms = int(abort_wait * 1000)

    async def release(self, table_id: str, result: game_pb2.MatchResult) -> None:
        """Frees the booking's seats, and gives or takes away the strikes that its result brings."""
        while True:
            now_ms, stored, rows = await self._redis.run(_READ, SCRIPT_KEYS, table_id)
            texts = {account_id.decode(): text for account_id, text in rows}
            before = {account_id: _decode(text) for account_id, text in texts.items()}
            after = strikes_after(result, Booking.decode(stored), before, now_ms) if rows else {}
            changes = [
                _change(account_id, texts[account_id], record)
                | (
                    {"wait_ms": record.wait_ms(self._first_wait_ms)}
                    if record.count > before[account_id].count
                    else {}
                )
                for account_id, record in after.items()
            ]
            if await self._swap(changes, table_id):
                return

    async def note_repeat(self, account_id: str, stored: bytes, request: str) -> None:
        """`stored` is its record as just read. If that has changed, the next search tries again."""
        before = _decode(stored)
        if (after := before.after_repeating(request)) != before:
            await self._swap([_change(account_id, stored, after) | {"wait_ms": 0}])

    async def _swap(self, changes: list[dict[str, object]], table_id: str = "") -> bool:
        arguments = json.dumps(changes), table_id
        return bool(await self._redis.run(_SWAP, SCRIPT_KEYS, *arguments, durable=True))


def _decode(stored: bytes) -> Strikes:
    return Strikes.model_validate_json(stored) if stored else Strikes()


def _change(account_id: str, stored: bytes, after: Strikes) -> dict[str, object]:
    return {"account": account_id, "old": stored.decode(), "new": after.model_dump_json()}
