"""The table service's own Prometheus metrics."""

from prometheus_client import Counter, Gauge, Histogram

from bura_serving.metrics import SECONDS

LIVE_TABLES = Gauge("bura_live_tables", "Tables in this replica's memory.")
COMMIT_SECONDS = Histogram("bura_commit_seconds", "Time to store events in Redis.", buckets=SECONDS)
CONFLICTS = Counter("bura_commit_conflicts", "Commits retried because another replica wrote first.")
MOVES = Counter("bura_moves", "Moves stored, by who chose them.", ["origin"])
OVERDUE = Gauge(
    "bura_overdue_deadlines", "Tables, in all shards, past a deadline that no replica has taken up."
)
OUTBOX_LAG = Gauge(
    "bura_outbox_lag_seconds",
    "The age of the oldest result that this replica has lately failed to deliver.",
)
STREAMED_MOVES_REFUSED = Counter(
    "bura_streamed_moves_refused", "Moves on Play that were refused, by reason.", ["reason"]
)
