"""The table service's own Prometheus metrics."""

from prometheus_client import Counter, Gauge, Histogram

from bura_serving.metrics import SECONDS

LIVE_TABLES = Gauge("bura_live_tables", "Tables in this replica's memory.")
COMMIT_SECONDS = Histogram("bura_commit_seconds", "Time to store events in Redis.", buckets=SECONDS)
CONFLICTS = Counter("bura_commit_conflicts", "Commits retried because another replica wrote first.")
MOVES = Counter("bura_moves", "Moves stored, by who chose them.", ["origin"])
FINISHED = Counter(
    "bura_matches_finished", "Matches that ended, with a winner or not.", ["variant", "has_winner"]
)
OVERDUE = Gauge(
    "bura_overdue_deadlines", "Tables, in all shards, past a deadline that no replica has taken up."
)
OUTBOX_LAG = Gauge(
    "bura_outbox_lag_seconds",
    "How long this replica has been failing to deliver to the matchmaker.",
)
STREAMED_MOVES_REFUSED = Counter(
    "bura_streamed_moves_refused", "Moves on Play that were refused, by reason.", ["reason"]
)
ARCHIVED = Counter("bura_archived_matches", "Matches that the archive confirmed to this replica.")
ARCHIVE_BACKLOG = Gauge("bura_archive_backlog", "Matches, in all shards, that await the archive.")
ARCHIVE_LAG = Gauge(
    "bura_archive_lag_seconds", "How long this replica has been failing to deliver to the archive."
)
DAMAGED_LOGS = Counter("bura_damaged_logs", "Logs set aside, and reads of damaged finished ones.")
NEWER_FORMATS = Counter(
    "bura_newer_format_tables", "Times that a table in a later release's format fell due."
)
