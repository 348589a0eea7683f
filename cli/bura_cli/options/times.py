"""A time on the command line."""

import re
from datetime import UTC, datetime, timedelta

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
