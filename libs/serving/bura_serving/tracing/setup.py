"""Turning tracing on, by OpenTelemetry's standard variables."""

import os
from collections.abc import Iterator
from contextlib import contextmanager

from bura_serving.tracing.spans import use_tracer

_ENDPOINTS = ("OTEL_EXPORTER_OTLP_ENDPOINT", "OTEL_EXPORTER_OTLP_TRACES_ENDPOINT")


@contextmanager
def tracing(service_name: str) -> Iterator[None]:
    """Unlike OpenTelemetry's default, it is off until an endpoint or an exporter is named."""
    exporter = os.environ.get("OTEL_TRACES_EXPORTER", "").strip().lower()
    is_disabled = os.environ.get("OTEL_SDK_DISABLED", "").strip().lower() == "true"
    if is_disabled or exporter == "none" or not (exporter or any(map(os.environ.get, _ENDPOINTS))):
        yield
        return
    from bura_serving.tracing.otlp import OtlpTracer

    use_tracer(tracer := OtlpTracer(service_name, exporter or "otlp"))
    try:
        yield
    finally:
        use_tracer(None)
        tracer.close()
