"""Tournaments in Redis, from when they are made until SQL has confirmed them as finished."""

import json
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

from bura.internal.v1.tournament_data_pb2 import ScheduledEntry, ScheduledTournament
from bura.v1 import tournament_pb2 as api
from bura.v1.standings_pb2 import FinishedMatch
from bura.v1.table_pb2 import Player
from bura_matchmaker.bookings.booking import Booking, Entrant
from bura_matchmaker.bookings.lua import BOOKINGS_LUA, CAPACITY_LUA, SEATING_LUA
from bura_matchmaker.bookings.store import BookingStore
from bura_matchmaker.bookings.terms import PARTNER_CODE_IN_USE
from bura_matchmaker.keys import TOURNAMENT_SCRIPT_KEYS
from bura_matchmaker.players import Profile
from bura_matchmaker.tournaments.choice import Candidate, Pair
from bura_matchmaker.tournaments.entry_message import entry_message
from bura_matchmaker.tournaments.outcome import outcome_of
from bura_matchmaker.tournaments.plan import Plan
from bura_serving.redis.client import Redis
from bura_serving.redis.script import Script
from bura_serving.refusals import Reason, Refused

MAX_ENTRIES = 2000
MAX_ENTERED, MAX_MADE = 10, 3
"""Unfinished tournaments, for each account."""
MAX_OF_PLAYERS, MAX_OF_OPERATORS = 500, 100
"""Unfinished tournaments in all."""
HANDED_OVER = -1
"""The version of one that SQL has among the finished."""
LOST_REASON = "The server lost this tournament's scores."

_CREATE = Script(__file__, *CAPACITY_LUA, "entries", "lifecycle", "plan")
_CHANGE = Script(__file__, *CAPACITY_LUA, "entries", "lifecycle", "plan", when_full=True)
_RECOVER = Script(__file__, *BOOKINGS_LUA, "entries", "lifecycle", "recover")
_VERSIONS = Script(__file__, "../prelude", "versions", when_full=True)
_JOIN = Script(__file__, *BOOKINGS_LUA, "entries", "enter")
_PAUSE = Script(__file__, *BOOKINGS_LUA, "entries", "enter", when_full=True)
_CANDIDATES = Script(
    __file__, *SEATING_LUA, "entries", "availability", "candidates", when_full=True
)
_SEAT = Script(__file__, *SEATING_LUA, "entries", "availability", "seat")
_SCORE = Script(__file__, *BOOKINGS_LUA, "entries", "score", when_full=True)
_READ = Script(__file__, *BOOKINGS_LUA, "entries", "read", when_full=True)

_TOO_MANY = {
    b"entered": f"You are in {MAX_ENTERED} unfinished tournaments, the most allowed.",
    b"players": f"Players have made {MAX_OF_PLAYERS} unfinished tournaments, the most allowed.",
    b"host": f"Operators have made {MAX_OF_OPERATORS} unfinished tournaments, the most allowed.",
}
_TOO_MANY_MADE = f"You have made {MAX_MADE} unfinished tournaments, the most allowed."


class Round(NamedTuple):
    plan: Plan
    room: int
    """How many tables may be booked now."""
    waiting: list[Candidate]


class TournamentStore:
    def __init__(self, redis: Redis, bookings: BookingStore) -> None:
        self._redis = redis
        self._bookings = bookings

    async def create(self, plan: Plan) -> Plan:
        """Idempotent: if its id is there already, returns that one."""
        limits = {"host": MAX_OF_OPERATORS}
        if plan.maker:
            limits = {f"made-{plan.maker}": MAX_MADE, "players": MAX_OF_PLAYERS}
        stored = await self._write(_CREATE, "create", plan.id, plan.encode(), json.dumps(limits))
        return Plan.decode(stored)

    async def add_successor(self, plan: Plan, successor: Plan) -> None:
        """Unless it has had one, or no longer recurs."""
        await self._write(_CREATE, "repeat", plan.id, successor.encode())

    async def announce(self, tournament_id: str, change: str) -> None:
        await self._write(_CHANGE, "announce", tournament_id, change)

    async def give_up(self, tournament_id: str, table_id: str) -> None:
        """That match will score nothing."""
        await self._write(_CHANGE, "give up", tournament_id, table_id)

    async def finish(self, tournament_id: str) -> None:
        """If pairing has stopped and every result is in."""
        await self._write(_CHANGE, "finish", tournament_id)

    async def cancel(
        self, tournament_id: str, only_upcoming: bool, reason: str = "", stops_series: bool = False
    ) -> Plan | None:
        flags = int(only_upcoming), int(stops_series)
        stored = await self._write(_CHANGE, "cancel", tournament_id, reason, *flags)
        return Plan.decode(stored) if stored else None

    async def mark_handed_over(self, tournament_id: str) -> None:
        await self._write(_CHANGE, "handed over", tournament_id, HANDED_OVER)

    async def versions(self) -> dict[str, int]:
        ids, versions = await self._redis.run(_VERSIONS, TOURNAMENT_SCRIPT_KEYS)
        return dict(zip(_texts(ids), map(int, versions), strict=True))

    async def snapshot(self, tournament_id: str) -> ScheduledTournament | None:
        """What SQL keeps of one that is not over."""
        found = await self._read("snapshot", tournament_id)
        if not found or int(found[1]) == HANDED_OVER:
            return None
        plan, roster = Plan.decode(found[0]), [each.split("|")[1:] for each in _texts(found[2])]
        codes = {number: digest for kind, digest, number in roster if kind == "code"}
        entries = [
            ScheduledEntry(
                account_id=account, number=int(number), partner_digest=codes.get(number, "")
            )
            for kind, account, number in roster
            if kind == "player"
        ]
        return ScheduledTournament(
            tournament=plan.as_message(), series=plan.series, version=int(found[1]), entries=entries
        )

    async def recover(
        self,
        plan: Plan,
        saved: ScheduledTournament,
        admitted: Mapping[str, Profile],
        is_cancelled: bool,
    ) -> None:
        """Unless Redis has it. Only the `admitted` get their entries back."""
        entries, variant = dict[int, dict[str, Any]](), plan.terms.rules.variant
        for each in saved.entries:
            if account := admitted.get(each.account_id):
                new = {"number": each.number, "code": each.partner_digest, "players": []}
                player = _stored_player(Entrant.of(account, variant))
                entries.setdefault(each.number, new)["players"].append(player)
        details = {
            "version": saved.version,
            "entries": list(entries.values()),
            "is_cancelled": is_cancelled,
            "reason": saved.tournament.cancel_reason,
            "reason_if_started": LOST_REASON,
        }
        await self._redis.run(
            _RECOVER, TOURNAMENT_SCRIPT_KEYS, plan.encode(), json.dumps(details), durable=True
        )

    async def delete(self, tournament_id: str) -> None:
        await self._write(_CHANGE, "delete", tournament_id)

    async def join(
        self, tournament_id: str, player: Entrant, partner_code: str
    ) -> api.TournamentEntry:
        details = json.dumps(_stored_player(player)), partner_code, MAX_ENTRIES, MAX_ENTERED
        if not (entry := await self._write(_JOIN, "join", tournament_id, *details)):
            raise pairing_has_stopped()
        return entry_message(entry)

    async def pause(
        self, tournament_id: str, account_id: str, cause: api.PauseCause.ValueType
    ) -> api.TournamentEntry | None:
        player = json.dumps({"id": account_id, "pause": cause})
        entry = await self._write(_PAUSE, "pause", tournament_id, player)
        return entry_message(entry) if entry else None

    async def round_of(self, tournament_id: str) -> Round | None:
        found = await self._redis.run(
            _CANDIDATES, TOURNAMENT_SCRIPT_KEYS, tournament_id, self._bookings.max_tables
        )
        if not found:
            return None
        plan, room, rows = found
        waiting = [
            Candidate(queued.decode(), number.decode(), place, last.decode(), waited, _texts(ids))
            for queued, number, place, last, waited, ids in rows
        ]
        return Round(Plan.decode(plan), room, waiting)

    async def seat(self, plan: Plan, tables: Sequence[tuple[Pair, Booking]]) -> list[Booking]:
        """Returns those that it booked. A table of a tournament by link is in no public list."""
        listing = {"listing": "public" if plan.public else "private"}
        pairings = [
            {"queued": [each.queued for each in pair], "booking": booking.as_json() | listing}
            for pair, booking in tables
        ]
        made = await self._redis.run(
            _SEAT,
            TOURNAMENT_SCRIPT_KEYS,
            plan.id,
            self._bookings.max_tables,
            json.dumps(pairings),
            durable=True,
        )
        return list(map(Booking.decode, made))

    async def count(self, match: FinishedMatch) -> None:
        """Idempotent."""
        outcome = json.dumps(outcome_of(match))
        await self._redis.run(
            _SCORE, TOURNAMENT_SCRIPT_KEYS, match.table.tournament.id, outcome, durable=True
        )

    async def tables_in_play(self, tournament_id: str) -> list[str]:
        members = _texts(await self._read("tables", tournament_id) or ())
        return [each.partition("|")[2] for each in members]

    async def view(
        self, tournament_id: str, skip: int, count: int, account_id: str = ""
    ) -> api.TournamentView | None:
        """Without names. It is one read, so the account's own entry agrees with the standings."""
        if not (found := await self._read("view", tournament_id, skip, count, account_id)):
            return None
        stored, standings, own, bookings, in_maintenance, leader = found
        plan = Plan.decode(stored)
        view = api.TournamentView(
            tournament=plan.as_message(),
            standings=[entry_message(each, bool(plan.outcome)) for each in standings],
            own_entry=entry_message(own, bool(plan.outcome)) if own else None,
            tables=[each.as_listed() for each in map(Booking.decode, bookings) if each.secret_hash],
            maintenance=bool(in_maintenance) and not plan.outcome,
        )
        is_won = leader and plan.state == api.TOURNAMENT_STATE_FINISHED
        if is_won and (first := entry_message(leader)).score:
            view.tournament.winners.extend(first.players)
        return view

    async def entry_of(
        self, tournament_id: str, account_id: str
    ) -> tuple[Plan | None, api.TournamentEntry | None]:
        if not (found := await self._read("entry", tournament_id, account_id)):
            return None, None
        plan = Plan.decode(found[0])
        return plan, entry_message(found[1], bool(plan.outcome)) if found[1] else None

    async def players_in(self, tournament_id: str, account_ids: Sequence[str]) -> list[Player]:
        """Those of their entries, without names, and with their ratings when last paired."""
        found = await self._read("entries", tournament_id, *account_ids) or ()
        return [player for each in found if each for player in entry_message(each).players]

    async def entered_by(self, account_id: str) -> list[tuple[Plan, api.TournamentEntry]]:
        found = await self._read("entered", account_id)
        return [(Plan.decode(plan), entry_message(entry)) for entry, plan in found]

    async def listed(self, name: str, which: str, after: str, count: int) -> list[Plan]:
        """`name` is "public", "all", or "made-" or "in-" and an account's id. `which` is
        "upcoming", "started" or "any"."""
        return list(map(Plan.decode, await self._read("list", name, after, which, count)))

    async def _read(self, *args: str | int) -> Any:
        return await self._redis.run(_READ, TOURNAMENT_SCRIPT_KEYS, *args)

    async def _write(self, script: Script, *args: str | int) -> bytes:
        outcome, details = await self._bookings.run_or_refuse(script, TOURNAMENT_SCRIPT_KEYS, *args)
        match outcome:
            case b"too many":
                sentence = _TOO_MANY.get(details, _TOO_MANY_MADE)
                raise Refused(Reason.TOO_MANY_TOURNAMENTS, sentence, 60)
            case b"too late":
                raise too_late_to_cancel()
            case b"no room":
                sentence = f"That tournament has {MAX_ENTRIES:,} entries, the most allowed."
                raise Refused(Reason.TOURNAMENT_FULL, sentence, 60)
            case b"partner code in use":
                raise Refused(Reason.PARTNER_CODE_IN_USE, PARTNER_CODE_IN_USE)
            case b"no partner code":
                sentence = "In two-vs-two, partners enter together. Both give one partner code."
                raise Refused(Reason.INVALID_TERMS, sentence)
        return details


def pairing_has_stopped() -> Refused:
    return Refused(Reason.TOURNAMENT_CLOSED, "That tournament pairs nobody any more.")


def too_late_to_cancel() -> Refused:
    return Refused(
        Reason.TOURNAMENT_CLOSED,
        "It is too late to cancel that tournament. Its maker may until it starts, and an operator "
        "until it is finished.",
    )


def _stored_player(player: Entrant) -> dict[str, Any]:
    return {"id": player.id, "kind": player.kind, "rating": player.rating, "pause": 0}


def _texts(stored: Sequence[bytes]) -> tuple[str, ...]:
    return tuple(each.decode() for each in stored)
