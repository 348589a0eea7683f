"""The matchmaker's keys: bookings, invitations and unfinished tournaments."""

import json
from collections.abc import Callable
from typing import Any

from bura.v1 import tournament_pb2
from bura_cli.migration import old_keys
from bura_cli.migration.bulk_redis import Command, pairs
from bura_cli.migration.job import Job
from bura_cli.migration.live.tables import merging
from bura_matchmaker.bookings.booking import Booking
from bura_matchmaker.invitations.invitation import KEEP_SECONDS, Invitation
from bura_matchmaker.keys import invitation_key, invitations_of_key
from bura_matchmaker.tournaments.entry import Entry
from bura_matchmaker.tournaments.plan import Plan

_TERMS = (
    *("variant", "target", "sukhoi", "raises", "clock", "computer_pace_ms", "computer_level"),
    *("rated", "public", "load_test"),
)
_NO_ALERT = {"seats": 0, "dealt": False, "at": 0}


async def convert_bookings(job: Job) -> None:
    bookings = old_keys.pairing("bookings")
    for key in (bookings, twin := old_keys.pairing("house-bookings")):
        await _convert_hash(job, key, _booking, into=bookings)
    await job.redis.delete([twin])
    for name in ("listed", "checks"):
        twin = old_keys.pairing(f"house-{name}")
        await job.redis.change(*merging(twin, into=old_keys.pairing(name)))
    strikes = old_keys.pairing("strikes")
    await _convert_hash(job, strikes, _strikes, into=strikes)


async def convert_tournaments(job: Job) -> None:
    plans, entries = old_keys.pairing("tournament-plans"), old_keys.pairing("tournament-entries")
    await _convert_hash(job, entries, _entry, into=entries)
    async for page in job.redis.fields(plans, 100):
        for field, stored in page:
            changes: list[Command] = [("HDEL", plans, field)]
            with job.decoding(plans, stored, field):
                changes = _plan_changes(plans, stored)
            await job.keep_unreadable()
            await job.redis.change(*changes)


async def convert_invitations(job: Job) -> None:
    async for keys in job.redis.keys(invitation_key("*")):
        asked = ((command, key) for key in keys for command in ("PEXPIRETIME", "GET"))
        replies = pairs(await job.redis.ask_all(asked))
        for key, (expires_ms, stored) in zip(keys, replies, strict=True):
            changes: list[Command] = [("UNLINK", key)]
            if stored is not None:
                with job.decoding(key, stored):
                    changes = _invitation_changes(key, stored, expires_ms)
            await job.keep_unreadable()
            await job.redis.change(*changes)


def _invitation_changes(key: str, stored: bytes, expires_ms: int) -> list[Command]:
    invitation = Invitation.model_validate_json(stored)
    invitation.encoded_terms = _terms(invitation.encoded_terms)
    invitation.terms  # noqa: B018 - Damage shows here.
    changes: list[Command] = [("SET", key, invitation.model_dump_json(), "KEEPTTL")]
    for index in map(invitations_of_key, invitation.people):
        changes += (
            ("ZADD", index, expires_ms, key.rpartition(":")[2]),
            ("EXPIRE", index, KEEP_SECONDS),
        )
    return changes


async def _convert_hash(job: Job, key: str, convert: Callable[[bytes], bytes], into: str) -> None:
    async for page in job.redis.fields(key, 100):
        changes: list[Command] = []
        for field, stored in page:
            change: Command = ("HDEL", key, field)
            with job.decoding(key, stored, field):
                change = ("HSET", into, field, convert(stored))
            changes.append(change)
        await job.keep_unreadable()
        await job.redis.change(*changes)


def _booking(stored: bytes) -> bytes:
    booking = json.loads(stored)
    booking["terms"] = _terms(booking["terms"])
    booking["mutes"] = booking.get("mutes") or []
    booking.setdefault("alert", booking.pop("summons", _NO_ALERT))
    converted = _json({"allows_claims": False, "rematch_of": "", "is_over": False} | booking)
    Booking.decode(converted.encode())
    return converted.encode()


def _strikes(stored: bytes) -> bytes:
    return stored if stored.startswith(b"{") else _json({"count": int(stored)}).encode()


def _entry(stored: bytes) -> bytes:
    """Lua wrote an empty list as an empty object."""
    entry = json.loads(stored)
    return Entry(**entry | {"matches": entry.get("matches") or []}).encode().encode()


def _plan_changes(key: str, stored: bytes) -> list[Command]:
    """Its state was the last one announced or its outcome, and it held its own counts."""
    if "state" in (old := json.loads(stored)):
        return []
    outcome = old.get("outcome") and f"TOURNAMENT_STATE_{old['outcome'].upper()}"
    state = outcome or old.get("announced") or "TOURNAMENT_STATE_UPCOMING"
    plan = Plan(**{name: old[name] for name in Plan._fields if name in old and name != "series"})
    plan = plan._replace(
        stored_terms=_terms(plan.stored_terms), state=tournament_pb2.TournamentState.Value(state)
    )
    plan.terms  # noqa: B018 - Damage shows here.
    if plan.repeats:
        plan = plan._replace(series=old["series"], first_starts=plan.starts, time_zone="UTC")
    counts = old_keys.pairing("tournament-counts")
    changes: list[Command] = [
        ("HSET", key, plan.id, plan.encode()),
        ("HSET", counts, f"{plan.id}|matches", old["match_count"]),
        ("HSET", counts, f"{plan.id}|entries", old["last_number"]),
    ]
    if plan.has_started and not plan.is_over:
        changes.append(("ZADD", old_keys.pairing("tournament-lists"), 0, f"started|{plan.cursor}"))
    return changes


def _terms(text: str) -> str:
    """They were an array, and ended in an object at a house, practice or tournament table."""
    if isinstance(stored := json.loads(text), dict):
        return text
    house = stored.pop() if isinstance(stored[-1], dict) else {}
    practice, record_json = house.pop("practice", (None, ""))
    later = {"practice": practice, "record_json": record_json}
    later |= {"tournament": house.pop("tournament", None), "house": house}
    return _json(dict(zip(_TERMS, stored, strict=True)) | later)


def _json(value: Any) -> str:
    return json.dumps(value, separators=(",", ":"), sort_keys=True)
