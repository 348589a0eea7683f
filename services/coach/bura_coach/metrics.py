"""The coach's own Prometheus metrics. `work` is a priority's name."""

from prometheus_client import Counter, Gauge, Histogram

from bura_serving.metrics import SECONDS

QUEUED = Gauge("bura_coach_queued", "Searches waiting for a worker.")
BUSY = Gauge("bura_coach_busy_workers", "Workers that are searching.")
WORKERS = Gauge("bura_coach_workers", "Searches that can run at once.")
WORK_SECONDS = Histogram(
    "bura_coach_work_seconds", "Time that a search took.", ["work"], buckets=SECONDS
)
SHED = Counter("bura_coach_shed", "Searches refused because the queue was full.", ["work"])
