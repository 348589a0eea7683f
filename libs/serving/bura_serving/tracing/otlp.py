"""Recording spans with OpenTelemetry's SDK, which reads the rest of the OTEL_* variables."""

import os
from importlib.metadata import version

from opentelemetry import trace
from opentelemetry.exporter.otlp.proto.grpc import trace_exporter as over_grpc
from opentelemetry.exporter.otlp.proto.http import trace_exporter as over_http
from opentelemetry.sdk.resources import OTELResourceDetector, Resource
from opentelemetry.sdk.trace import TracerProvider
from opentelemetry.sdk.trace.export import BatchSpanProcessor, SpanExporter
from opentelemetry.trace.propagation.tracecontext import TraceContextTextMapPropagator
from structlog.contextvars import get_contextvars

from bura_serving.errors import CannotStart
from bura_serving.tracing.spans import TRACEPARENT, Attributes, Kind

_OUR_FAULTS = ("UNKNOWN", "DEADLINE_EXCEEDED", "INTERNAL", "UNAVAILABLE", "DATA_LOSS")
_LOGGED_IDS = ("table_id", "account_id", "request_id")
_PROPAGATOR = TraceContextTextMapPropagator()


class OtlpTracer:
    def __init__(self, service_name: str, exporter: str) -> None:
        if exporter != "otlp":
            raise CannotStart(f"OTEL_TRACES_EXPORTER is otlp or none, not {exporter!r}.")
        own = Resource.create({"service.name": service_name, "service.version": version("bura")})
        resource = own.merge(OTELResourceDetector().detect())
        self._provider = TracerProvider(resource=resource, shutdown_on_exit=False)
        self._provider.add_span_processor(BatchSpanProcessor(_exporter()))
        self._tracer = self._provider.get_tracer("bura")

    def start(self, name: str, kind: Kind, traceparent: str, attributes: Attributes) -> "_Span":
        parent = _PROPAGATOR.extract({TRACEPARENT: traceparent})
        span = self._tracer.start_span(name, parent, trace.SpanKind[kind], attributes)
        return _Span(span, takes_ids=kind == "SERVER")

    def close(self) -> None:
        self._provider.shutdown()


class _Span:
    def __init__(self, span: trace.Span, takes_ids: bool) -> None:
        self._span = span
        self._takes_ids = takes_ids
        ids = span.get_span_context()
        self.traceparent = f"00-{ids.trace_id:032x}-{ids.span_id:016x}-{ids.trace_flags:02x}"

    @property
    def is_recording(self) -> bool:
        return self._span.is_recording()

    def end(self, code: str = "OK", reason: str = "") -> None:
        if not self.is_recording:
            return
        logged = get_contextvars() if self._takes_ids else {}
        outcome = {key: logged.get(key) for key in _LOGGED_IDS} | {"code": code, "reason": reason}
        self._span.set_attributes({f"bura.{key}": each for key, each in outcome.items() if each})
        if code in _OUR_FAULTS:
            self._span.set_status(trace.StatusCode.ERROR, reason or code)
        self._span.end()


def _exporter() -> SpanExporter:
    name = "OTEL_EXPORTER_OTLP_TRACES_PROTOCOL"
    name = name if os.environ.get(name) else "OTEL_EXPORTER_OTLP_PROTOCOL"
    match protocol := os.environ.get(name, "").strip().lower():
        case "" | "http/protobuf":
            return over_http.OTLPSpanExporter()
        case "grpc":
            return over_grpc.OTLPSpanExporter()
    raise CannotStart(f"{name} is http/protobuf or grpc, not {protocol!r}.")
