"""The players service's own Prometheus metrics."""

from prometheus_client import Counter, Gauge

_SIGN_UPS = Counter("bura_sign_ups", "New guests, and new names by how they sign in.", ["kind"])
SIGN_UPS = {kind: _SIGN_UPS.labels(kind) for kind in ("guest", "password", "provider", "backend")}
MATCHES_ARCHIVED = Counter("bura_matches_archived", "Matches stored for the first time.")
MATCHES_PRUNED = Counter("bura_matches_pruned", "Matches deleted by retention or on request.")
DATABASE_FAILURES = Counter(
    "bura_database_failures", "Work and probes that the database did not carry out."
)
DATABASE_BYTES = Gauge("bura_database_bytes", "The size of the database.")
WEBHOOK_ATTEMPTS = Counter(
    "bura_webhook_attempts",
    "Attempts to deliver a match: delivered, failed, or abandoned if it was the last.",
    ["webhook", "outcome"],
)
WEBHOOK_LAG = Gauge(
    "bura_webhook_lag_seconds", "The age of the oldest delivery that is waiting.", ["webhook"]
)
WEBHOOK_DELIVERIES = Gauge(
    "bura_webhook_deliveries", "Deliveries that are waiting or abandoned.", ["webhook", "state"]
)
