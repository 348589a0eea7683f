"""The matchmaker's own Prometheus metrics."""

from prometheus_client import Counter, Gauge, Histogram

WAITING = Gauge("bura_players_waiting", "Players in the queue, over all matchmakers.")
PLAYING = Gauge("bura_players_playing", "Seats that people hold, over all live tables.")
QUEUE_WAITS = Histogram(
    "bura_queue_wait_seconds",
    "Time that a search took to find a seat.",
    buckets=(0.1, 0.5, 1, 2.5, 5, 10, 20, 30, 60, 120, 300),
)
TOURNAMENT_CHANGES = Counter(
    "bura_tournament_changes", "Attempts to change a tournament: stored, or conflict.", ["outcome"]
)
