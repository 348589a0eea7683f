"""Counters by day. Each is kept as things happen, so that no page counts a million rows."""

from collections import Counter
from collections.abc import Mapping

from sqlalchemy import Connection, select

from bura_players.storage.dialects import upsert
from bura_players.storage.schema.stats import active_days, daily_counts
from bura_players.times import DAY_MS, now_ms

ACTIVE, NEW_ACCOUNTS, REGISTERED = "active", "new accounts", "registered"
MOST_PLAYING, LOOKS = "most playing", "looks"
COHORT_WEEKS = 8

Counts = Counter[tuple[int, str]]
"""By day and name."""


def matches_of(variant: int) -> str:
    return f"matches {variant}"


def up(service: str) -> str:
    return f"up {service}"


def active_after(weeks: int) -> str:
    """It is counted under the Monday of the week in which the account was made."""
    return f"active after {weeks}"


def today() -> int:
    return now_ms() // DAY_MS


def monday_of(day: int) -> int:
    return day - (day + 3) % 7


def add(connection: Connection, counts: Mapping[tuple[int, str], int]) -> None:
    rows = [{"day": day, "name": name, "count": count} for (day, name), count in counts.items()]
    upsert(connection, daily_counts, rows, adding=True)


def since(connection: Connection, day: int) -> Counts:
    found = connection.execute(select(daily_counts).where(daily_counts.c.day >= day))
    return Counter({(day, name): count for day, name, count in found})


def note_active(connection: Connection, created_ms: Mapping[str, int]) -> None:
    """By account. Each counts once a day, and once a week for its cohort."""
    query = select(active_days).where(active_days.c.account_id.in_(list(created_ms)))
    last_days, day = {row.account_id: row.day for row in connection.execute(query)}, today()
    newly = [each for each in created_ms if last_days.get(each, 0) < day]
    counts = Counts()
    for account_id in newly:
        counts[day, ACTIVE] += 1
        cohort = monday_of(created_ms[account_id] // DAY_MS)
        weeks, last_day = (day - cohort) // 7, last_days.get(account_id)
        # One that was not counted in its first week is no part of its cohort's size.
        is_new_week = last_day < monday_of(day) if last_day else not weeks
        if is_new_week and 0 <= weeks < COHORT_WEEKS:
            counts[cohort, active_after(weeks)] += 1
    upsert(connection, active_days, [{"account_id": each, "day": day} for each in newly])
    add(connection, counts)
