"""Tournaments in Redis, from when they are made until SQL has confirmed them as finished."""

import json
from collections.abc import Callable, Sequence
from functools import partial
from typing import Any, NamedTuple

from bura.internal.v1.tournament_data_pb2 import ScheduledEntry, ScheduledTournament
from bura.v1 import tournament_pb2 as api
from bura.v1.standings_pb2 import FinishedMatch
from bura_matchmaker import metrics
from bura_matchmaker.bookings.booking import Booking
from bura_matchmaker.bookings.lua import BOOKINGS_LUA, SEATING_LUA
from bura_matchmaker.bookings.store import BookingStore
from bura_matchmaker.keys import TOURNAMENT_SCRIPT_KEYS
from bura_matchmaker.tournaments import scoring
from bura_matchmaker.tournaments.choice import Candidate
from bura_matchmaker.tournaments.draft import Draft
from bura_matchmaker.tournaments.entry import Entry
from bura_matchmaker.tournaments.plan import Plan
from bura_matchmaker.tournaments.swap import Swap
from bura_matchmaker.values import MAX_ATTEMPTS
from bura_serving.calls.pages import LARGEST_PAGE_SIZE
from bura_serving.calls.tournament_lists import name_winners
from bura_serving.redis.client import Redis, StorageUnavailable
from bura_serving.redis.script import Script

Edit = Callable[[Draft], None]
"""Idempotent. It raises to refuse."""

_LOAD = Script(__file__, "../prelude", "entries", "load", when_full=True)
_SWAP = Script(__file__, *SEATING_LUA, "entries", "swap", when_full=True)
_SWAP_IF_ROOM = Script(__file__, *SEATING_LUA, "entries", "swap")
_DELETE = Script(__file__, "../prelude", "entries", "delete", when_full=True)
_VERSIONS = Script(__file__, "../prelude", "versions", when_full=True)
_CANDIDATES = Script(__file__, *SEATING_LUA, "entries", "candidates", when_full=True)
_READ = Script(__file__, *BOOKINGS_LUA, "entries", "read", when_full=True)


class Round(NamedTuple):
    plan: Plan
    room: int
    """How many tables may be booked now."""
    waiting: list[Candidate]
    entries: dict[str, Entry]
    """Those of `waiting`, by number."""
    holds: set[str]
    """The tables that keep other entries waiting."""


class TournamentStore:
    def __init__(self, redis: Redis, bookings: BookingStore) -> None:
        self._redis = redis
        self._bookings = bookings

    async def change(
        self,
        tournament_id: str,
        edit: Edit,
        *account_ids: str,
        partner_code: str | None = None,
        if_missing: Plan | None = None,
    ) -> Plan | None:
        """Under optimistic concurrency. The draft has those accounts' entries, and with a
        `partner_code`, even an empty one, what entering takes. None if there is no such one."""
        wanted = "" if partner_code is None else "1", partner_code or "", *account_ids
        for _ in range(MAX_ATTEMPTS):
            now, shown, stored, number = await self._run(_LOAD, tournament_id, *wanted)
            if not (plan := Plan.decode(shown) if shown else if_missing):
                return None
            draft = Draft(plan._replace(now=now), list(map(Entry.decode, set(stored))), number)
            edit(draft)
            if await self.swap(draft):
                return draft.plan
        raise StorageUnavailable

    async def swap(self, draft: Draft) -> bool:
        """False if what it was decided on has changed. Raises if its table cannot be booked,
        and otherwise gives the draft that booking as it was stored."""
        swap = Swap(draft)
        is_growth = draft.booking or swap.limits or not draft.plan.stored
        outcome, details = await self._bookings.run_or_refuse(
            _SWAP_IF_ROOM if is_growth else _SWAP,
            TOURNAMENT_SCRIPT_KEYS,
            json.dumps(swap.as_json(self._bookings.max_tables)),
        )
        if outcome == b"limit" and (refusal := swap.limits[int(details)].refusal):
            raise refusal
        is_stored = outcome == b"stored"
        metrics.TOURNAMENT_CHANGES.labels("stored" if is_stored else "conflict").inc()
        if is_stored and details:
            draft.booking = Booking.decode(details)
        return is_stored

    async def count(self, match: FinishedMatch) -> None:
        """Frees its seats too. Idempotent."""
        table, edit = match.table, partial(scoring.count, match=match)
        one_of_each_side = (each.account_id for each in table.players[:2])
        if not await self.change(table.tournament.id, edit, *one_of_each_side):
            await self._bookings.release(table.id)

    async def delete(self, tournament_id: str) -> None:
        await self._redis.run(_DELETE, TOURNAMENT_SCRIPT_KEYS, tournament_id, durable=True)

    async def versions(self) -> dict[str, int]:
        ids, versions = await self._run(_VERSIONS)
        return dict(zip(_texts(ids), map(int, versions), strict=True))

    async def snapshot(self, tournament_id: str) -> ScheduledTournament | None:
        """What SQL keeps of one that is not over."""
        found = await self._run(_READ, "snapshot", tournament_id)
        if not found or (plan := Plan.decode(found[0])).is_handed_over:
            return None
        roster = [each.split("|")[1:] for each in _texts(found[2])]
        codes = {number: digest for kind, digest, number in roster if kind == "code"}
        entries = [
            ScheduledEntry(
                account_id=account, number=int(number), partner_digest=codes.get(number, "")
            )
            for kind, account, number in roster
            if kind == "player"
        ]
        return ScheduledTournament(
            tournament=plan.as_message(), version=int(found[1]), entries=entries
        )

    async def round_of(self, tournament_id: str) -> Round | None:
        if not (found := await self._run(_CANDIDATES, tournament_id, self._bookings.max_tables)):
            return None
        shown, room, rows, holds = found
        this = Round(Plan.decode(shown), room, [], {}, set(_texts(holds)))
        for stored, place in rows:
            entry = Entry.decode(stored)
            waited_ms = max(0, this.plan.now - entry.waiting_since)
            this.waiting.append(Candidate(entry.number, place, entry.opponent, waited_ms))
            this.entries[entry.number] = entry
        return this

    async def tables_in_play(self, tournament_id: str) -> list[str]:
        members = _texts(await self._run(_READ, "tables", tournament_id) or ())
        return [each.partition("|")[2] for each in members]

    async def placed(self, plan: Plan) -> list[Entry] | None:
        """Every entry with a place, in one that is over. None if it has left Redis."""
        entries: list[Entry] = []
        for skip in range(0, plan.entry_count, LARGEST_PAGE_SIZE):
            if not (page := await self._run(_READ, "standings", plan.id, skip, LARGEST_PAGE_SIZE)):
                return None
            entries += [Entry.decode(stored) for stored, *_ in page]
        return entries

    async def view(
        self, tournament_id: str, skip: int, count: int, account_id: str
    ) -> tuple[Plan, api.TournamentView] | None:
        """Without names. It is one read, so the account's own entry agrees with the standings."""
        if not (found := await self._run(_READ, "view", tournament_id, skip, count, account_id)):
            return None
        shown, standings, own, bookings, in_maintenance, leader = found
        plan = Plan.decode(shown)
        view = api.TournamentView(
            tournament=plan.as_message(),
            standings=[_entry_message(plan, each) for each in standings],
            own_entry=own and _entry_message(plan, own),
            tables=[each.as_listed() for each in map(Booking.decode, bookings) if each.secret_hash],
            maintenance=bool(in_maintenance) and not plan.is_over,
        )
        if leader and plan.is_over:
            name_winners(view.tournament, Entry.decode(leader).as_message(1))
        return plan, view

    async def entry_of(
        self, tournament_id: str, account_id: str
    ) -> tuple[Plan | None, api.TournamentEntry | None]:
        if not (found := await self._run(_READ, "entry", tournament_id, account_id)):
            return None, None
        return (plan := Plan.decode(found[0])), found[1] and _entry_message(plan, found[1])

    async def entered_by(self, account_id: str) -> list[tuple[Plan, api.TournamentEntry]]:
        found = await self._run(_READ, "entered", account_id)
        return [(plan := Plan.decode(shown), _entry_message(plan, entry)) for shown, entry in found]

    async def listed(self, name: str, which: str, after: str, count: int) -> list[Plan]:
        """`name` is "public", "all", or "made-" or "in-" and an account's id. `which` is
        "upcoming", "started" or "any"."""
        return list(map(Plan.decode, await self._run(_READ, "list", name, after, which, count)))

    async def dates_of(self, series: str) -> list[Plan]:
        """Those that are over too, while they are here."""
        found = await self._run(_READ, "series", series) if series else ()
        return list(map(Plan.decode, found))

    async def _run(self, script: Script, *args: str | int) -> Any:
        return await self._redis.run(script, TOURNAMENT_SCRIPT_KEYS, *args)


def _entry_message(plan: Plan, shown: Sequence[Any]) -> api.TournamentEntry:
    stored, place, is_absent, is_opening = shown
    return Entry.decode(stored).as_shown(plan, place, bool(is_absent), bool(is_opening))


def _texts(stored: Sequence[bytes]) -> tuple[str, ...]:
    return tuple(each.decode() for each in stored)
