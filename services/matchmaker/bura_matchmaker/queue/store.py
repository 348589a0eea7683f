"""Tickets in Redis."""

import hashlib
import json
import secrets
from typing import NamedTuple

from bura.v1 import matchmaker_pb2 as api
from bura_matchmaker.bookings.booking import COMPUTER, Booking, Entrant
from bura_matchmaker.bookings.lua import SEATING_LUA
from bura_matchmaker.bookings.store import BookingStore
from bura_matchmaker.bookings.terms import PARTNER_CODE_IN_USE, Terms
from bura_matchmaker.keys import SCRIPT_KEYS
from bura_matchmaker.presence.lua import PRESENCE_LUA
from bura_serving.redis.client import Redis
from bura_serving.redis.pipelining import TIMEOUT_SECONDS
from bura_serving.redis.script import Script
from bura_serving.refusals import Reason, Refused

_BEFORE_SEARCH = Script(__file__, "../prelude", "before_search", when_full=True)
_SEARCH = Script(__file__, *SEATING_LUA, "tickets", "choice", "neighbours", "search")
_DISCONNECT = Script(__file__, *PRESENCE_LUA, "tickets", "disconnect", when_full=True)
_WITHDRAW = Script(__file__, "../prelude", "tickets", "withdraw", when_full=True)
_EXPIRE = Script(__file__, "../prelude", "tickets", "expire", when_full=True)
_TICKET = Script(__file__, "../prelude", "ticket", when_full=True)
_LISTED = Script(__file__, "../prelude", "tickets", "listed", when_full=True)

_REFUSALS = {
    b"replaced": (Reason.TICKET_REPLACED, "You have started another search since this one."),
    b"search ended": (
        Reason.SEATED_ELSEWHERE,
        "This search ended when you sat down at another table.",
    ),
    b"opponent gone": (Reason.OPPONENT_GONE, "That player is no longer waiting."),
    b"partner code in use": (Reason.PARTNER_CODE_IN_USE, PARTNER_CODE_IN_USE),
}


class Search(NamedTuple):
    player: Entrant
    terms: Terms
    request_id: str
    stream_id: str
    """Tells this stream from others on the same ticket."""
    partner_code: str = ""
    """As a digest."""
    computer_after_ms: int | None = None
    avoids_bots: bool = False
    opponent_id: str = ""
    ends_when_rated: bool = False
    is_provisional: bool = False


class Ticket(NamedTuple):
    """As the lobby shows it."""

    player: Entrant
    terms: Terms
    is_provisional: bool
    avoids_bots: bool


class TicketStore:
    def __init__(self, redis: Redis, bookings: BookingStore) -> None:
        self._redis = redis
        self._bookings = bookings

    async def search(self, search: Search, renewing: bool) -> Booking | api.Waiting | None:
        """None if the ticket that it was to renew is gone."""
        request = hashlib.sha256(search.request_id.encode()).hexdigest()[:16]
        arguments = {
            "player": search.player._asdict(),
            "terms": search.terms.without_computer_settings().encode(),
            "listing": search.terms.listing,
            "seats": search.terms.rules.variant.seats,
            "partner_code": search.partner_code,
            "computer": COMPUTER._asdict(),
            "computer_after_ms": search.computer_after_ms,
            "computer_terms": search.terms._replace(rated=False).encode(),
            "request": request,
            "stream_id": search.stream_id,
            "renewing": renewing,
            "rated": search.terms.rated,
            "avoids_bots": search.avoids_bots,
            "opponent_id": search.opponent_id,
            "ends_when_rated": search.ends_when_rated,
            "is_provisional": search.is_provisional,
            "new_table_id": secrets.token_hex(12),
            "max_tables": self._bookings.max_tables,
        }
        outcome = b"stale"
        while outcome == b"stale":
            account_id = search.player.id
            now_ms, holder, strikes = await self._redis.run(_BEFORE_SEARCH, SCRIPT_KEYS, account_id)
            await self._bookings.strikes.note_repeat(account_id, strikes, request)
            arguments["not_after"] = now_ms + TIMEOUT_SECONDS * 1000
            arguments["expected_holder"] = holder.decode()
            outcome, details = await self._bookings.run_or_refuse(
                _SEARCH, SCRIPT_KEYS, json.dumps(arguments)
            )
        if outcome == b"no ticket":
            return None
        if outcome in _REFUSALS:
            raise Refused(*_REFUSALS[outcome])
        return (
            api.Waiting(**json.loads(details)) if outcome == b"waiting" else Booking.decode(details)
        )

    async def disconnect(self, search: Search) -> None:
        """On the connection of `search`, so that it cannot overtake one that was cancelled."""
        await self._redis.run(
            _DISCONNECT, SCRIPT_KEYS, search.player.id, search.stream_id, durable=True
        )

    async def withdraw(self, account_id: str) -> None:
        """Drops the account's ticket, if it has one."""
        await self._redis.run(_WITHDRAW, SCRIPT_KEYS, account_id, durable=True)

    async def is_bot(self, account_id: str) -> bool:
        """Whether the account has a ticket, and is a bot."""
        stored = await self._redis.run(_TICKET, SCRIPT_KEYS, account_id)
        return bool(stored) and Entrant(**json.loads(stored)["player"]).is_bot

    async def drop_expired(self) -> None:
        await self._redis.run(_EXPIRE, SCRIPT_KEYS)

    async def listed(self, most: int) -> list[Ticket]:
        """Some of those that could be paired now."""
        return [
            Ticket(
                Entrant(**each["player"]),
                Terms.decode(each["pool"].split("|")[1]),
                each["is_provisional"],
                each["avoids_bots"],
            )
            for each in map(json.loads, await self._redis.run(_LISTED, SCRIPT_KEYS, most))
        ]
