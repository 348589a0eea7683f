"""What the gateway counts."""

from prometheus_client import Counter, Gauge

CALLS = Counter("bura_gateway_calls", "Calls passed on, by how they ended.", ["method", "code"])
STREAMS = Gauge("bura_gateway_streams", "Streams open through the gateway.")
