"""The gateway's Prometheus metrics."""

from prometheus_client import Counter, Gauge, Histogram

from bura_serving.metrics import SECONDS

CALLS = Counter("bura_gateway_calls", "Calls passed on, by how they ended.", ["method", "code"])
CALL_SECONDS = Histogram(
    "bura_gateway_call_seconds", "Time to answer a unary call.", ["method"], buckets=SECONDS
)
STREAMS = Gauge("bura_gateway_streams", "Streams open through the gateway.")
