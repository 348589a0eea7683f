"""The Prometheus metrics that every service has. No label takes a value that a caller chose."""

from collections.abc import Callable

from prometheus_client import Counter, Gauge, Histogram, disable_created_metrics, start_http_server

from bura_serving.errors import CannotStart

disable_created_metrics()  # type: ignore[no-untyped-call]

SECONDS = (0.001, 0.0025, 0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 0.5, 1, 2.5, 5, 10)

CALLS = Counter("bura_calls", "Calls that have ended.", ["method", "code", "reason"])
CALL_SECONDS = Histogram(
    "bura_call_seconds", "Time to answer a unary call.", ["method"], buckets=SECONDS
)
CALL_CPU = Counter("bura_call_cpu_seconds", "CPU used by calls that have ended.", ["method"])
_ADVICE_WAIT = Histogram(
    "bura_advice_wait_seconds",
    "How long advice was waited for, until it was answered, abandoned or unavailable.",
    ["seen_by", "outcome"],
    buckets=SECONDS,
)
THROTTLED = Counter("bura_throttled", "Calls and messages that waited for their caller's budget.")
OPEN_STREAMS = Gauge("bura_open_streams", "Streams that are open.", ["method"])
WRONG_STORE = Gauge("bura_wrong_store", "1 while the database and Redis do not belong together.")
READY = Gauge("bura_ready", "1 while the process reports that it is ready.")
LOOP_LAG = Histogram(
    "bura_event_loop_lag_seconds", "How late the event loop runs a timer.", buckets=SECONDS
)
BACKGROUND_FAILURES = Counter(
    "bura_background_failures", "Background work that failed by a fault of ours or in stored data."
)
REDIS_FAILURES = Counter("bura_redis_failures", "Commands and probes that Redis did not carry out.")
REDIS_MEMORY = Gauge(
    "bura_redis_memory_ratio", "The share of maxmemory in use on the fullest primary; 0 if unknown."
)
REDIS_REPLICAS = Gauge("bura_redis_replicas", "Replicas of the primary that has fewest.")
SILENT_SENTINELS = Gauge("bura_redis_silent_sentinels", "Sentinels that do not name a primary.")


def advice_waits(seen_by: str) -> dict[str, Histogram]:
    """By outcome. Each is there from the start, or an alert's ratio would have no value."""
    return {
        outcome: _ADVICE_WAIT.labels(seen_by, outcome)
        for outcome in ("answered", "abandoned", "unavailable")
    }


def serve_metrics(host: str, port: int | None) -> Callable[[], None]:
    """Serves /metrics from a thread, if given a port. Returns a function that stops it."""
    if port is None:
        return lambda: None
    try:
        server, _ = start_http_server(port, host)
    except OSError as error:
        raise CannotStart(
            f"Cannot serve metrics on port {port}: {error.strerror}. "
            "Choose another with --metrics-port."
        ) from None
    return server.shutdown
