"""A time on the command line."""

import re
from contextlib import suppress
from datetime import UTC, datetime, timedelta, tzinfo
from zoneinfo import ZoneInfo, ZoneInfoNotFoundError

import typer

HELP = "A date or an ISO 8601 time, in UTC unless it says otherwise, or an age such as 30d or 12h."
_UNITS = {"d": "days", "h": "hours", "m": "minutes", "s": "seconds"}
_EARLIEST = datetime.fromtimestamp(0, UTC)


def parse_time(text: str) -> datetime:
    try:
        if age := re.fullmatch(r"(\d+(?:\.\d+)?) ?([dhms])", text.strip().lower()):
            time = datetime.now(UTC) - timedelta(**{_UNITS[age[2]]: float(age[1])})
        else:
            time = datetime.fromisoformat(text.strip().upper())
        return max(_EARLIEST, time.replace(tzinfo=time.tzinfo or UTC).astimezone(UTC))
    except (ValueError, OverflowError):
        raise typer.BadParameter(
            "write a time as 2027-01-31, 2027-01-31T14:02+04:00, or an age such as 30d."
        ) from None


def parse_seconds(text: str) -> int:
    """A span of time."""
    if not (span := re.fullmatch(r"(\d{1,4}(?:\.\d+)?) ?([dhms])", text.strip().lower())):
        raise typer.BadParameter("write a span of time as 45s, 90m, 2h or 7d.")
    return round(timedelta(**{_UNITS[span[2]]: float(span[1])}).total_seconds())


def parse_zone(text: str) -> ZoneInfo:
    try:
        return ZoneInfo(text.strip())
    except (ZoneInfoNotFoundError, ValueError, OSError):
        raise typer.BadParameter("write a time zone's IANA name, such as Asia/Tbilisi.") from None


def parse_start(text: str, zone: tzinfo) -> datetime:
    """A time to come, in that zone unless it says otherwise, or the wait until it."""
    try:
        time = datetime.fromisoformat(text.strip().upper())
        return time.replace(tzinfo=time.tzinfo or zone).astimezone(UTC)
    except (ValueError, OverflowError):
        with suppress(typer.BadParameter):
            return datetime.now(UTC) + timedelta(seconds=parse_seconds(text))
    raise typer.BadParameter(
        "write a start as 2027-01-31T20:00+04:00, or a wait such as 15m.", param_hint="'--start'"
    )


def seconds_text(seconds: int) -> str:
    """In the largest unit that fits exactly."""
    sizes = {unit: int(timedelta(**{name: 1}).total_seconds()) for unit, name in _UNITS.items()}
    return next(f"{seconds // size}{unit}" for unit, size in sizes.items() if not seconds % size)
