"""Tickets, invitations and bookings in Redis. shared.lua says what each key holds."""

import json
import secrets
from collections.abc import AsyncIterator, Iterable
from typing import NamedTuple

from bura.v1 import matchmaker_pb2 as api
from bura_matchmaker.pairing.booking import COMPUTER, Booking, Entrant
from bura_matchmaker.pairing.terms import Terms
from bura_matchmaker.values import read_value
from bura_rules.errors import Malformed
from bura_serving.calls.pages import Page, bad_page_token
from bura_serving.redis.client import Redis
from bura_serving.redis.script import Script
from bura_serving.refusals import Reason, Refused, service_full
from bura_serving.runtime.tasks import report_failure

_PREFIX = "bura:{pairing}:"
_NAMES = "tickets waiting partners expiries bookings seats listed checks state wake:"
_HOUSE_NAMES = "house-bookings house-listed house-checks"
_KEYS = [_PREFIX + name for name in [*_NAMES.split(), *_HOUSE_NAMES.split()]]
PAIRING_KEYS = tuple(_KEYS)
"""They must agree with each other, so a backup reads them atomically."""

_PRELUDE = ("shared", "capacity", "bookings")
_SEARCH = Script(__file__, *_PRELUDE, "choice", "neighbours", "search")
_DISCONNECT = Script(__file__, *_PRELUDE, "disconnect", when_full=True)
_WITHDRAW = Script(__file__, *_PRELUDE, "withdraw", when_full=True)
_BOOK = Script(__file__, *_PRELUDE, "book")
_INVITE = Script(__file__, *_PRELUDE, "invite")
_CONFIRM = Script(__file__, *_PRELUDE, "confirm")
_BACK_OFF = Script(__file__, *_PRELUDE, "back_off", when_full=True)
_RELEASE = Script(__file__, *_PRELUDE, "release", when_full=True)
_LIST = Script(__file__, *_PRELUDE, "list", when_full=True)
_ACTIVITY = Script(__file__, *_PRELUDE, "activity", when_full=True)
_SWEEP = Script(__file__, *_PRELUDE, "sweep", when_full=True)


class Search(NamedTuple):
    player: Entrant
    terms: Terms
    request_id: str
    stream_id: str
    """Tells this stream from others on the same ticket."""
    partner_code: str = ""
    """As a digest."""
    computer_after_ms: int | None = None


def notification_channel(account_id_or_code: str) -> str:
    return f"{_PREFIX}wake:{account_id_or_code}"


class PairingStore:
    def __init__(self, redis: Redis, tables_per_account: int) -> None:
        self._redis = redis
        self._max_tables = tables_per_account

    async def search(self, search: Search, renewing: bool) -> Booking | api.Waiting:
        arguments = {
            "player": search.player._asdict(),
            "terms": search.terms.without_computer_settings().encode(),
            "listing": search.terms.listing,
            "seats": search.terms.rules.variant.seats,
            "partner_code": search.partner_code,
            "computer": COMPUTER._asdict(),
            "computer_after_ms": search.computer_after_ms,
            "computer_terms": search.terms._replace(rated=False).encode(),
            "request": search.request_id,
            "stream_id": search.stream_id,
            "renewing": renewing,
            "new_table_id": secrets.token_hex(12),
            "max_tables": self._max_tables,
        }
        outcome, details = await self._run_or_refuse(_SEARCH, _KEYS, json.dumps(arguments))
        return (
            api.Waiting(**json.loads(details)) if outcome == b"waiting" else Booking.decode(details)
        )

    async def disconnect(self, search: Search) -> None:
        """On the connection of `search`, so that it cannot overtake one that was cancelled."""
        await self._redis.run(_DISCONNECT, _KEYS, search.player.id, search.stream_id, durable=True)

    async def withdraw(self, account_id: str) -> None:
        """Drops the account's ticket, if it has one."""
        await self._redis.run(_WITHDRAW, _KEYS, account_id, durable=True)

    async def book(self, booking: Booking, replaces_one: bool = False) -> Booking:
        """Idempotent: if its table's id is booked already, returns that booking."""
        _, stored = await self._run_or_refuse(
            _BOOK, _KEYS, json.dumps(booking.as_json()), self._max_tables + replaces_one
        )
        return Booking.decode(stored)

    def check_table_limit(self, name: str, live_tables: int) -> None:
        """To refuse before costly work. Only `book` enforces the limit."""
        if live_tables >= self._max_tables:
            raise self._too_many_tables(name)

    async def read_invitation(self, code: str) -> bytes:
        return await read_value(self._redis, _invitation_key(code))

    async def invitation_codes(self) -> AsyncIterator[str]:
        async for keys in self._redis.scan(_invitation_key("*")):
            for key in keys:
                yield key.rpartition(":")[2]

    async def swap_invitation(
        self, code: str, old: bytes, new: bytes, starting: Booking | None
    ) -> bool:
        booking = json.dumps(starting.as_json()) if starting else ""
        keys = [*_KEYS, _invitation_key(code)]
        outcome, _ = await self._run_or_refuse(
            _INVITE, keys, code, old, new, booking, self._max_tables
        )
        return outcome == b"stored"

    async def confirm(self, table_id: str, secret_hash: str) -> None:
        await self._redis.run(_CONFIRM, _KEYS, table_id, secret_hash)

    async def back_off(self, unwanted_table_id: str) -> None:
        """Records that the tables have no spare capacity, and cancels that booking, if any."""
        await self._redis.run(_BACK_OFF, _KEYS, unwanted_table_id)

    async def release(self, table_id: str) -> None:
        await self._redis.run(_RELEASE, _KEYS, table_id, durable=True)

    async def booking_of(self, table_id: str) -> Booking | None:
        return next(iter(_readable((await self._list("table", table_id)).values())), None)

    async def bookings_of(self, account_id: str) -> list[Booking]:
        return _readable((await self._list("account", account_id)).values())

    async def listed(self, page: Page, listing: str = "") -> tuple[list[api.ListedTable], str]:
        """A page of one listing, or of all, and the next page's token."""
        if page.after and not page.after.startswith(listing.encode()):
            raise bad_page_token()
        before = page.after or listing.encode() + b"\xff"
        found = await self._list("listed", b"(" + before, "[" + listing, page.size + 1)
        entries = sorted(found, reverse=True)[: page.size + 1]
        bookings = _readable(found[entry] for entry in entries[: page.size])
        return [each.as_listed() for each in bookings], page.next_token(entries)

    async def activity(self) -> api.GetActivityResponse:
        waiting, playing, tables, notice = await self._redis.run(_ACTIVITY, _KEYS)
        return api.GetActivityResponse(
            players_waiting=waiting,
            players_playing=playing,
            live_tables=tables,
            maintenance=notice is not None,
            notice=notice and notice.decode(),
        )

    async def set_maintenance(self, notice: str | None) -> None:
        change = ["off"] if notice is None else ["on", notice]
        await self._redis.run(_ACTIVITY, _KEYS, *change, durable=True)

    async def sweep(self, last_opened: int) -> list[Booking]:
        """Leases the bookings to retry, given how many of the last sweep's were opened."""
        return _readable(await self._redis.run(_SWEEP, _KEYS, last_opened))

    def _too_many_tables(self, name: str) -> Refused:
        sentence = f"{name} has {self._max_tables} matches going, the most allowed."
        return Refused(Reason.TOO_MANY_TABLES, f"{sentence} Finish or resign one.", 5)

    async def _list(self, *which: str | bytes | int) -> dict[bytes, bytes]:
        found = await self._redis.run(_LIST, _KEYS, *which)
        return {entry: stored for entry, stored in found if stored}

    async def _run_or_refuse(
        self, script: Script, keys: list[str], *args: str | bytes | int
    ) -> tuple[bytes, bytes]:
        """Raises the script's refusal, if it has one."""
        outcome, details = await self._redis.run(script, keys, *args, durable=True)
        match outcome:
            case b"too many tables":
                raise self._too_many_tables(details.decode())
            case b"maintenance":
                sentence = f"No new matches are starting just now. {details.decode()}"
                raise Refused(Reason.MAINTENANCE, sentence.strip())
            case b"full":
                raise service_full()
            case b"replaced":
                raise Refused(
                    Reason.TICKET_REPLACED, "You have started another search since this one."
                )
            case b"partner code in use":
                raise Refused(
                    Reason.PARTNER_CODE_IN_USE, "Two others have that partner code. Pick another."
                )
        return outcome, details


def _readable(stored: Iterable[bytes]) -> list[Booking]:
    """A booking with a later release's house rule is left to that release's matchmakers."""
    bookings = []
    for text in stored:
        try:
            bookings.append(Booking.decode(text))
        except Malformed:
            continue
        except (ValueError, LookupError, TypeError) as error:  # The other bookings go on.
            report_failure(error)
    return bookings


def _invitation_key(code: str) -> str:
    return f"{_PREFIX}invitation:{code}"
