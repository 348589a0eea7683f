"""The coach's own Prometheus metrics. `work` is a priority's name."""

import asyncio
import time
from collections.abc import Iterator
from contextlib import contextmanager

from prometheus_client import Counter, Gauge, Histogram

from bura_serving.metrics import SECONDS, advice_waits
from bura_serving.refusals import Refused, is_coach_away

QUEUED = Gauge("bura_coach_queued", "Searches waiting for a worker.")
BUSY = Gauge("bura_coach_busy_workers", "Workers that are searching.")
WORKERS = Gauge("bura_coach_workers", "Searches that can run at once.")
WORK_SECONDS = Histogram(
    "bura_coach_work_seconds", "Time that a search took.", ["work"], buckets=SECONDS
)
SHED = Counter("bura_coach_shed", "Searches refused because the queue was full.", ["work"])
_ADVICE_WAITS = advice_waits("coach")


@contextmanager
def timing_advice() -> Iterator[None]:
    began, outcome = time.perf_counter(), ""
    try:
        yield
        outcome = "answered"
    except asyncio.CancelledError:
        outcome = "abandoned"
        raise
    except Refused as refusal:
        if is_coach_away(refusal.reason.code.value[0], refusal.reason.name):
            outcome = "unavailable"
        raise
    finally:
        if outcome:
            _ADVICE_WAITS[outcome].observe(time.perf_counter() - began)
