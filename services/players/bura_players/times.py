"""Times, as the database holds them: milliseconds since 1970."""

import time

from google.protobuf.timestamp_pb2 import Timestamp

from bura_players.checks import malformed

DAY_MS = 86_400_000

_LAST_SECOND = 253_402_300_799  # Of the year 9999, where a Timestamp ends.


def now_ms() -> int:
    return time.time_ns() // 10**6


def milliseconds(time: Timestamp) -> int:
    """0 if it is unset, or before 1970."""
    if time.seconds > _LAST_SECOND or not 0 <= time.nanos < 10**9:
        raise malformed("That is not a valid time.")
    return max(0, time.seconds * 1000 + time.nanos // 10**6)


def timestamp(ms: int) -> Timestamp:
    return Timestamp(seconds=ms // 1000, nanos=ms % 1000 * 10**6)
