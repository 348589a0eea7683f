"""The time, as the database holds it."""

import time


def now_ms() -> int:
    return time.time_ns() // 10**6
