"""Tickets and bookings in Redis. shared.lua says what each key holds."""

import json
import secrets
import time
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from typing import NamedTuple

from bura.internal.v1.results_pb2 import TurnAlert
from bura.v1 import account_pb2, game_pb2
from bura.v1 import matchmaker_pb2 as api
from bura_matchmaker.pairing.aborts import blamed_for
from bura_matchmaker.pairing.booking import COMPUTER, Booking, Entrant
from bura_matchmaker.pairing.keys import SCRIPT_KEYS
from bura_matchmaker.pairing.terms import Terms
from bura_rules.errors import Malformed
from bura_serving.calls.pages import Page, bad_page_token, token_after
from bura_serving.redis.client import Redis
from bura_serving.redis.script import Script
from bura_serving.refusals import Reason, Refused, service_full
from bura_serving.runtime.tasks import report_failure

_MOST_FILTERED = 500

PRELUDE = ("shared", "people", "capacity", "bookings")
_SEARCH = Script(__file__, *PRELUDE, "choice", "neighbours", "search")
_DISCONNECT = Script(__file__, *PRELUDE, "disconnect", when_full=True)
_WITHDRAW = Script(__file__, *PRELUDE, "withdraw", when_full=True)
_BOOK = Script(__file__, *PRELUDE, "book")
_CONFIRM = Script(__file__, *PRELUDE, "confirm")
_BACK_OFF = Script(__file__, *PRELUDE, "back_off", when_full=True)
_RELEASE = Script(__file__, *PRELUDE, "release", when_full=True)
_LIST = Script(__file__, *PRELUDE, "list", when_full=True)
_ACTIVITY = Script(__file__, *PRELUDE, "activity", when_full=True)
_SWEEP = Script(__file__, *PRELUDE, "sweep", when_full=True)
_SUMMON = Script(__file__, "shared", "summon", when_full=True)
_ACCOUNT = Script(__file__, "shared", "account", when_full=True)
_LOBBY = Script(__file__, "shared", "lobby", when_full=True)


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


class Affairs(NamedTuple):
    """All of pairing that concerns one account."""

    bookings: list[Booking]
    codes: list[str]
    blocked: frozenset[str]
    """The accounts that a block parts from it, whoever made that."""


class PairingStore:
    def __init__(self, redis: Redis, tables_per_account: int, abort_wait: float = 0) -> None:
        self._abort_wait_ms = int(abort_wait * 1000)
        self._redis = redis
        self.max_tables = tables_per_account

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
            "rated": search.terms.rated,
            "bot_kind": account_pb2.ACCOUNT_KIND_BOT,
            "avoids_bots": search.avoids_bots,
            "opponent_id": search.opponent_id,
            "ends_when_rated": search.ends_when_rated,
            "is_provisional": search.is_provisional,
            "new_table_id": secrets.token_hex(12),
            "max_tables": self.max_tables,
        }
        outcome, details = await self.run_or_refuse(_SEARCH, SCRIPT_KEYS, json.dumps(arguments))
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

    async def release(self, table_id: str, result: game_pb2.MatchResult | None = None) -> None:
        """Only a `result` can bring or take away a strike."""
        result = result or game_pb2.MatchResult()
        is_aborted = result.end == game_pb2.MATCH_END_ABORTED
        booking = await self.booking_of(table_id) if is_aborted else None
        blamed = blamed_for(result, booking, time.time()) if booking else []
        outcome = int(result.HasField("winning_side")), self._abort_wait_ms
        await self._redis.run(_RELEASE, SCRIPT_KEYS, table_id, *outcome, *blamed, durable=True)

    async def summon(self, summonses: Iterable[TurnAlert]) -> None:
        noted = {
            each.table_id: {"seats": each.seats, "dealt": each.dealt, "at": each.noted_at_ms}
            for each in summonses
        }
        await self._redis.run(_SUMMON, SCRIPT_KEYS, json.dumps(noted))

    async def affairs_of(self, account_id: str) -> Affairs:
        bookings, codes, *blocks = await self._redis.run(_ACCOUNT, SCRIPT_KEYS, account_id)
        blocked = frozenset(other.decode() for others in blocks for other in others)
        return Affairs(_readable(bookings), [code.decode() for code in codes], blocked)

    async def lobby(self, most: int) -> tuple[list[str], list[Ticket]]:
        """The codes of listed invitations, and tickets that could be paired now."""
        codes, stored = await self._redis.run(_LOBBY, SCRIPT_KEYS, most)
        tickets = []
        for each in map(json.loads, stored):
            with suppress(Malformed):  # A later release's house rule.
                terms = Terms.decode(each["pool"].split("|")[1])
                flags = each.get("is_provisional", False), each.get("avoids_bots", False)
                tickets.append(Ticket(Entrant(**each["player"]), terms, *flags))
        return [code.decode() for code in codes], tickets

    async def booking_of(self, table_id: str) -> Booking | None:
        return next(iter(_readable((await self._list("table", table_id)).values())), None)

    async def bookings_of(self, account_id: str) -> list[Booking]:
        return _readable((await self._list("account", account_id)).values())

    async def is_seated(self, account_id: str) -> bool:
        return bool(await self._list("account", account_id))

    async def listed(
        self, page: Page, listing: str = "", fits: Callable[[Booking], bool] = lambda booking: True
    ) -> tuple[list[api.ListedTable], str]:
        """A page of one listing, or of all, and the next page's token."""
        if page.after and not page.after.startswith(listing.encode()):
            raise bad_page_token()
        before, tables = page.after or listing.encode() + b"\xff", list[api.ListedTable]()
        for _ in range(_MOST_FILTERED // page.size):
            found = await self._list("listed", b"(" + before, "[" + listing, page.size + 1)
            entries = sorted(found, reverse=True)[: page.size + 1]
            for entry in entries[: page.size]:
                if len(tables) == page.size:
                    return tables, token_after(before)
                tables += [each.as_listed() for each in _readable([found[entry]]) if fits(each)]
                before = entry
            if len(entries) <= page.size:
                return tables, ""
            if len(tables) == page.size:
                break
        return tables, token_after(before)

    async def activity(self) -> api.GetActivityResponse:
        waiting, playing, tables, notice = await self._redis.run(_ACTIVITY, SCRIPT_KEYS)
        return api.GetActivityResponse(
            players_waiting=waiting,
            players_playing=playing,
            live_tables=tables,
            maintenance=notice is not None,
            notice=notice and notice.decode(),
        )

    async def set_maintenance(self, notice: str | None) -> None:
        change = ["off"] if notice is None else ["on", notice]
        await self._redis.run(_ACTIVITY, SCRIPT_KEYS, *change, durable=True)

    async def sweep(self, last_opened: int) -> list[Booking]:
        """Leases the bookings to retry, given how many of the last sweep's were opened."""
        return _readable(await self._redis.run(_SWEEP, SCRIPT_KEYS, last_opened))

    def _too_many_tables(self, name: str) -> Refused:
        sentence = f"{name} has {self.max_tables} matches going, the most allowed."
        return Refused(Reason.TOO_MANY_TABLES, f"{sentence} Finish or resign one.", 5)

    async def _list(self, *which: str | bytes | int) -> dict[bytes, bytes]:
        found = await self._redis.run(_LIST, SCRIPT_KEYS, *which)
        return {entry: stored for entry, stored in found if stored}

    async def run_or_refuse(
        self, script: Script, keys: Sequence[str], *args: str | bytes | int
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
            case b"seated elsewhere":
                raise Refused(
                    Reason.SEATED_ELSEWHERE, "This search ended when you sat down at a rated table."
                )
            case b"opponent gone":
                raise Refused(Reason.OPPONENT_GONE, "That player is no longer waiting.")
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
