"""A draft as swap.lua takes it: what must be as it was read, and what to write. Pure.

Each entry is a record of its own, and the tournament's record has no counts. So two changes
conflict only if they concern one entry, or if the tournament moves on between them.
"""

from collections.abc import Iterable
from typing import Any

from bura.v1 import tournament_pb2 as api
from bura_matchmaker.tournaments.draft import Draft, Limit
from bura_matchmaker.tournaments.entry import Entry
from bura_matchmaker.tournaments.plan import Plan

LISTS, ROSTER = "tournament-lists", "tournament-roster"
HANDED_OVER = -1
"""The version of a tournament that SQL has among the finished."""

_COUNTS, _TABLES = "tournament-counts", "tournament-tables"
_HOLDS_MS = 5000
"""A script that is delayed for longer may seat players who have since gone."""

_Members = set[tuple[str, str]]
"""Each is an index's name and a member of it."""


class Swap:
    def __init__(self, draft: Draft) -> None:
        self.limits = list(draft.limits)
        self._draft = draft
        self._expected: list[tuple[str, str, str]] = []
        self._writes: list[tuple[str | int | float, ...]] = []
        self._versions: dict[str, int] = {}
        self._announcement: dict[str, str] = {}
        self._before: set[str] = set()
        self._after: set[str] = set()
        for plan in filter(None, (draft.plan, draft.successor)):
            self._add_plan(plan)
        self._add_entries(draft.plan, draft.entries)
        self._announce_state(draft.plan)

    def as_json(self, max_tables: int) -> dict[str, Any]:
        draft, plan = self._draft, self._draft.plan
        holds_until = plan.now + _HOLDS_MS
        change = self._announcement | {
            "holds_until": min(holds_until, plan.ends) if plan.is_pairing else holds_until,
            "expected": self._expected,
            "limits": [each[:3] for each in self.limits],
            "unless_maintenance": draft.unless_maintenance,
            "writes": self._writes,
            "versions": self._versions,
            "tell": list(self._after),
            "withdrawn": list(self._before - self._after),
        }
        if draft.ended_table_id:
            change["ended_table_id"] = draft.ended_table_id
        if draft.booking:  # A table of a tournament by link is in no public list.
            listing = {"listing": "public" if plan.public else "private"}
            change |= {"booking": draft.booking.as_json() | listing, "max_tables": max_tables}
        return change

    def _add_plan(self, plan: Plan) -> None:
        if not self._add_record("tournament-plans", plan.id, plan.stored, plan.encode()):
            return
        old = plan.as_stored()
        self._reindex(_lists_of(old) if old else set(), _lists_of(plan))
        if plan.is_handed_over:
            self._writes.append(("HSET", "tournament-versions", plan.id, HANDED_OVER))
        else:
            self._raise_version(plan)
        if not old:
            self._writes.append(("ZADD", "tournament-due", plan.starts / 1000, plan.id))

    def _add_entries(self, plan: Plan, entries: list[Entry]) -> None:
        old = {each.number: Entry.decode(each.stored) for each in entries if each.stored}
        for entry in entries:
            entry.reindex(plan)
            field = f"{plan.id}|{entry.number}"
            if self._add_record("tournament-entries", field, entry.stored, entry.encode()):
                self._before.update(old[entry.number].accounts if entry.stored else ())
                self._after.update(entry.accounts)
        before, after = _indexes_of(plan, old.values()), _indexes_of(plan, entries)
        self._reindex(before, after)
        if _enrolled(before ^ after):
            self._raise_version(plan)
        # An account or a partner code that was read as having no entry must still have none.
        self.limits += [
            Limit(ROSTER, each, 1, None) for each in _enrolled(after) - _enrolled(before)
        ]
        if entries and not plan.stored:
            last_number = max(int(each.number) for each in entries)
            self._writes.append(("HSET", _COUNTS, f"{plan.id}|entries", last_number))
        if counted := self._draft.matches_counted:
            self._writes.append(("HINCRBY", _COUNTS, f"{plan.id}|matches", counted))

    def _announce_state(self, plan: Plan) -> None:
        old = plan.as_stored()
        if plan.state == (old.state if old else api.TOURNAMENT_STATE_UPCOMING):
            return
        self._announcement["tell_all"] = plan.id
        if plan.is_over:
            self._announcement["unlisted"] = plan.cursor
            self._writes.append(("ZREMRANGEBYLEX", _TABLES, f"[{plan.id}|", f"({plan.id}|~"))
            self._writes.append(("ZADD", "tournament-due", 0, plan.id))

    def _add_record(self, hash_name: str, field: str, old: str, new: str) -> bool:
        """Returns whether it changes."""
        self._expected.append((hash_name, field, old))
        if new != old:
            self._writes.append(
                ("HSET", hash_name, field, new) if new else ("HDEL", hash_name, field)
            )
        return new != old

    def _reindex(self, before: _Members, after: _Members) -> None:
        self._writes += [("ZREM", index, member) for index, member in before - after]
        self._writes += [("ZADD", index, 0, member) for index, member in after - before]

    def _raise_version(self, plan: Plan) -> None:
        """It keeps up with the clock, so that it also passes a version that only SQL remembers."""
        self._versions[plan.id] = max(plan.now, self._draft.saved_version + 1)


def _lists_of(plan: Plan) -> _Members:
    names = ["all", "players" if plan.maker else "host", f"made-{plan.maker}"]
    names += ["public"] * plan.public + ["started"] * plan.has_started
    return set() if plan.is_over else {(LISTS, f"{name}|{plan.cursor}") for name in names}


def _indexes_of(plan: Plan, entries: Iterable[Entry]) -> _Members:
    members: _Members = set()
    for entry in (each for each in entries if each.players):
        for account_id in entry.accounts:
            members.add((ROSTER, f"{plan.id}|player|{account_id}|{entry.number}"))
            members.add((LISTS, f"in-{account_id}|{plan.cursor}"))
        members |= {
            (ROSTER, entry.code and f"{plan.id}|code|{entry.code}|{entry.number}"),
            (_TABLES, entry.table_id and f"{plan.id}|{entry.table_id}"),
            ("tournament-ranks", entry.rank),
            ("tournament-waiting", entry.queued),
        }
    return {(index, member) for index, member in members if member}


def _enrolled(members: _Members) -> set[str]:
    """The roster's members among them, without their entries' numbers."""
    return {member.rpartition("|")[0] + "|" for index, member in members if index == ROSTER}
