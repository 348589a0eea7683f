"""The gateway's Prometheus metrics."""

from prometheus_client import Counter, Gauge, Histogram

from bura_serving.metrics import SECONDS, advice_waits

CALLS = Counter("bura_gateway_calls", "Calls passed on, by how they ended.", ["method", "code"])
CALL_SECONDS = Histogram(
    "bura_gateway_call_seconds", "Time to answer a unary call.", ["method"], buckets=SECONDS
)
MOVE_SECONDS = Histogram(
    "bura_gateway_move_seconds", "Time to answer a move on a WebSocket.", buckets=SECONDS
)
STREAMS = Gauge("bura_gateway_streams", "Streams open through the gateway.")
ADVICE_WAITS = advice_waits("gateway")
