"""Bookings in Redis."""

import json
from collections.abc import Callable, Iterable, Sequence

from bura.internal.v1.results_pb2 import TurnAlert
from bura.v1 import game_pb2
from bura.v1 import matchmaker_pb2 as api
from bura_matchmaker.bookings.booking import Booking
from bura_matchmaker.bookings.lua import BOOKINGS_LUA, CAPACITY_LUA, SEATING_LUA
from bura_matchmaker.bookings.strike_store import StrikeStore
from bura_matchmaker.keys import SCRIPT_KEYS, STATE_KEY
from bura_rules.errors import Malformed
from bura_serving.calls.pages import Page, bad_page_token, token_after
from bura_serving.redis.client import Redis
from bura_serving.redis.script import Script
from bura_serving.refusals import Reason, Refused, players_unavailable, service_full
from bura_serving.runtime.tasks import report_failure

_MOST_FILTERED = 500

_BOOK = Script(__file__, *SEATING_LUA, "book")
_CONFIRM = Script(__file__, *BOOKINGS_LUA, "confirm")
_BACK_OFF = Script(__file__, *CAPACITY_LUA, "back_off", when_full=True)
_MARK_OVER = Script(__file__, *BOOKINGS_LUA, "mark_over", when_full=True)
_RENAME = Script(__file__, *BOOKINGS_LUA, "rename", when_full=True)
_LIST = Script(__file__, *BOOKINGS_LUA, "list", when_full=True)
_MAINTENANCE = Script(__file__, "maintenance", when_full=True)
_SWEEP = Script(__file__, *CAPACITY_LUA, "sweep", when_full=True)
_TURN_ALERTS = Script(__file__, *BOOKINGS_LUA, "turn_alerts", when_full=True)


class SeatedElsewhere(Refused):
    def __init__(self, account_id: str, name: str, table_id: str, kind: str) -> None:
        sentence = f"{name} is in a {kind} match, and must finish it first."
        held = {"account_id": account_id, "name": name}
        super().__init__(Reason.SEATED_ELSEWHERE, sentence, metadata=held)
        self.table_id = table_id


class BookingStore:
    def __init__(self, redis: Redis, tables_per_account: int, abort_wait: float = 0) -> None:
        self.strikes = StrikeStore(redis, abort_wait)
        self._redis = redis
        self.max_tables = tables_per_account

    async def book(self, booking: Booking, replaces_one: bool = False) -> Booking:
        """Idempotent: if its table's id is booked already, returns that booking."""
        _, stored = await self.run_or_refuse(
            _BOOK, SCRIPT_KEYS, json.dumps(booking.as_json()), self.max_tables + replaces_one
        )
        return Booking.decode(stored)

    def check_table_limit(self, name: str, live_tables: int) -> None:
        """To refuse before costly work. Only `book` enforces the limit."""
        if live_tables >= self.max_tables:
            raise self._too_many_tables(name)

    async def confirm(self, table_id: str, secret_hash: str) -> None:
        await self._redis.run(_CONFIRM, SCRIPT_KEYS, table_id, secret_hash)

    async def back_off(self, unwanted_table_id: str) -> None:
        """Records that the tables have no spare capacity, and cancels that booking, if any."""
        await self._redis.run(_BACK_OFF, SCRIPT_KEYS, unwanted_table_id)

    async def mark_over(self, table_id: str) -> None:
        """Its players may then sit down elsewhere. Its result still has to release it."""
        await self._redis.run(_MARK_OVER, SCRIPT_KEYS, table_id)

    async def release(self, table_id: str, result: game_pb2.MatchResult | None = None) -> None:
        """Only a `result` can bring or take away a strike."""
        await self.strikes.release(table_id, result or game_pb2.MatchResult())

    async def note_turn_alerts(self, alerts: Iterable[TurnAlert]) -> None:
        noted = {
            each.table_id: {"seats": each.seats, "dealt": each.dealt, "at": each.noted_at_ms}
            for each in alerts
        }
        await self._redis.run(_TURN_ALERTS, SCRIPT_KEYS, json.dumps(noted))

    async def booking_of(self, table_id: str) -> Booking | None:
        return next(iter(readable_bookings((await self._list("table", table_id)).values())), None)

    async def bookings_of(self, account_id: str) -> list[Booking]:
        return readable_bookings((await self._list("account", account_id)).values())

    async def rename(self, account_id: str, name: str) -> None:
        await self._redis.run(_RENAME, SCRIPT_KEYS, account_id, name, durable=True)

    async def listed(
        self, page: Page, listing: str = "", fits: Callable[[Booking], bool] = lambda booking: True
    ) -> tuple[list[api.ListedTable], str]:
        """A page of one listing, or of all, and the next page's token."""
        if page.after and not page.after.startswith(listing.encode()):
            raise bad_page_token()
        before, tables = page.after or listing.encode() + b"\xff", list[api.ListedTable]()
        for _ in range(_MOST_FILTERED // page.size):
            found = await self._list("listed", b"(" + before, "[" + listing, page.size + 1)
            entries = list(found)
            for entry in entries[: page.size]:
                if len(tables) == page.size:
                    return tables, token_after(before)
                tables += [
                    each.as_listed() for each in readable_bookings([found[entry]]) if fits(each)
                ]
                before = entry
            if len(entries) <= page.size:
                return tables, ""
            if len(tables) == page.size:
                break
        return tables, token_after(before)

    async def set_maintenance(self, notice: str | None) -> None:
        """None turns it off."""
        arguments = [] if notice is None else [notice]
        await self._redis.run(_MAINTENANCE, [STATE_KEY], *arguments, durable=True)

    async def sweep(self, last_opened: int) -> list[Booking]:
        """Leases the bookings to retry, given how many of the last sweep's were opened."""
        return readable_bookings(await self._redis.run(_SWEEP, SCRIPT_KEYS, last_opened))

    def _too_many_tables(self, name: str) -> Refused:
        sentence = f"{name} has {self.max_tables} matches going, the most allowed."
        return Refused(Reason.TOO_MANY_TABLES, f"{sentence} Finish or resign one.", 5)

    async def _list(self, *which: str | bytes | int) -> dict[bytes, bytes]:
        found = await self._redis.run(_LIST, SCRIPT_KEYS, *which)
        return {entry: stored for entry, stored in found if stored}

    async def run_or_refuse(
        self, script: Script, keys: Sequence[str], *args: str | bytes | int
    ) -> tuple[bytes, bytes]:
        """Raises the refusal of seating.lua or capacity.lua, if the script returns one."""
        outcome, details = await self._redis.run(script, keys, *args, durable=True)
        match outcome:
            case b"too many tables":
                raise self._too_many_tables(details.decode())
            case b"maintenance":
                sentence = f"No new matches are starting just now. {details.decode()}"
                raise Refused(Reason.MAINTENANCE, sentence.strip())
            case b"full":
                raise service_full()
            case b"blocks unknown":
                raise players_unavailable()
            case b"seated elsewhere":
                raise SeatedElsewhere(**json.loads(details))
        return outcome, details


def readable_bookings(stored: Iterable[bytes]) -> list[Booking]:
    bookings = []
    for text in stored:
        try:
            bookings.append(Booking.decode(text))
        except (
            Malformed,
            ValueError,
            LookupError,
            TypeError,
        ) as error:  # The other bookings go on.
            report_failure(error)
    return bookings
