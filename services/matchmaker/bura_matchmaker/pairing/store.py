"""Tickets and bookings in Redis. shared.lua says what each key holds."""

import hashlib
import json
import secrets
from typing import NamedTuple

from bura_matchmaker.pairing.terms import Terms
from bura_serving.redis.client import Redis
from bura_serving.redis.script import Script
from bura_serving.refusals import Reason, Refused

_KEYS = [
    f"bura:{{pairing}}:{name}"
    for name in ("tickets", "waiting", "expiries", "bookings", "seats", "checks", "writes", "wake:")
]
_SEARCH = Script(__file__, "shared", "search")
_STEP_AWAY = Script(__file__, "shared", "step_away", when_full=True)
_BOOK = Script(__file__, "shared", "book")
_CONFIRM = Script(__file__, "shared", "confirm")
_RELEASE = Script(__file__, "shared", "release", when_full=True)
_LIST = Script(__file__, "shared", "list", when_full=True)
_SWEEP = Script(__file__, "shared", "sweep", when_full=True)


class Player(NamedTuple):
    id: str
    name: str


COMPUTER = Player("", "Computer")


class Booking(NamedTuple):
    """A table that players have been promised."""

    table_id: str
    terms: Terms
    players: tuple[Player, ...]
    secret_hash: str | None
    """None until the table is known to exist."""

    @classmethod
    def decode(cls, text: bytes) -> "Booking":
        stored = json.loads(text)
        players = tuple(Player(**player) for player in stored["players"])
        return cls(stored["id"], Terms.decode(stored["terms"]), players, stored.get("secret_hash"))


class Search(NamedTuple):
    player: Player
    terms: Terms
    request_id: str
    holder: str
    """Tells this stream from others on the same ticket."""


def wake_channel(account_id: str) -> str:
    return _KEYS[-1] + account_id


class PairingStore:
    def __init__(self, redis: Redis, tables_per_account: int) -> None:
        self.subscriptions = redis.subscriptions
        self._redis = redis
        self._most_tables = tables_per_account

    async def search(self, search: Search, renewing: bool) -> Booking | int:
        """The table found, or how many milliseconds the ticket has waited."""
        arguments = {
            "player": search.player._asdict(),
            "terms": search.terms.encode(),
            "seats": search.terms.rules.variant.seats,
            "request": search.request_id,
            "holder": search.holder,
            "renewing": renewing,
            "new_table_id": secrets.token_hex(12),
            "most_tables": self._most_tables,
        }
        match await self._redis.run(_SEARCH, _KEYS, json.dumps(arguments), durable=True):
            case [b"waiting", waited_ms]:
                return max(0, int(waited_ms))
            case [b"booked", booking]:
                return Booking.decode(booking)
            case [b"full"]:
                raise self._too_many_tables()
        raise Refused(Reason.TICKET_REPLACED, "You have started another search since this one.")

    async def step_away(self, search: Search) -> None:
        await self._redis.run(_STEP_AWAY, _KEYS, search.player.id, search.holder)

    async def book(self, terms: Terms, players: list[Player], request_id: str) -> Booking:
        """The first player is the one asking. Their request id decides the table's id."""
        table_id = hashlib.sha256(f"{players[0].id}:{request_id}".encode()).hexdigest()[:24]
        seated = json.dumps([player._asdict() for player in players])
        booking = await self._redis.run(
            _BOOK, _KEYS, table_id, terms.encode(), seated, self._most_tables, durable=True
        )
        if booking is None:
            raise self._too_many_tables()
        return Booking.decode(booking)

    async def confirm(self, table_id: str, secret_hash: str) -> None:
        await self._redis.run(_CONFIRM, _KEYS, table_id, secret_hash)

    async def release(self, table_id: str) -> None:
        await self._redis.run(_RELEASE, _KEYS, table_id, durable=True)

    async def bookings_of(self, account_id: str) -> list[Booking]:
        return list(map(Booking.decode, await self._redis.run(_LIST, _KEYS, account_id)))

    async def sweep(self) -> list[Booking]:
        return list(map(Booking.decode, await self._redis.run(_SWEEP, _KEYS)))

    def _too_many_tables(self) -> Refused:
        return Refused(
            Reason.TOO_MANY_TABLES,
            f"You have {self._most_tables} matches going, the most allowed. Finish or resign one.",
            retry_after=5,
        )
