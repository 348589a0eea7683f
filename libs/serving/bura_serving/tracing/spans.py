"""Spans. Give them ids and names, never a token, a card or an error's text.

While tracing is off, each function here only tests one variable, and OpenTelemetry is not loaded.
"""

from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext
from contextvars import ContextVar
from typing import Literal, Protocol

from bura_serving.refusals import Reason, Refused

TRACEPARENT = "traceparent"

Kind = Literal["SERVER", "CLIENT", "INTERNAL"]
Attributes = dict[str, str]


class Span(Protocol):
    @property
    def traceparent(self) -> str: ...

    @property
    def is_recording(self) -> bool: ...

    def end(self, code: str = "OK", reason: str = "") -> None:
        """`code` is the name of a gRPC status."""


class Tracer(Protocol):
    def start(self, name: str, kind: Kind, traceparent: str, attributes: Attributes) -> Span: ...


current_span: ContextVar[Span | None] = ContextVar("current_span", default=None)

_tracer: Tracer | None = None
_UNTRACED = nullcontext()


def use_tracer(tracer: Tracer | None) -> None:
    global _tracer
    _tracer = tracer


def is_tracing() -> bool:
    return _tracer is not None


def start_span(name: str, traceparent: str, kind: Kind, **ids: str) -> Span | None:
    """The caller ends it. With no valid `traceparent`, it starts a trace."""
    if _tracer is None:
        return None
    return _tracer.start(name, kind, traceparent, {f"bura.{key}": ids[key] for key in ids})


def traced(name: str, **ids: str) -> AbstractContextManager[None]:
    """A trace of its own, for work that no caller asked for."""
    span = start_span(name, "", "INTERNAL", **ids)
    return _current(span) if span else _UNTRACED


def traced_step(
    name: str, kind: Kind = "CLIENT", **attributes: str
) -> AbstractContextManager[None]:
    """A part of the current span. Outside one, as in a timer's work, nothing is recorded."""
    if _tracer is None or (parent := current_span.get()) is None or not parent.is_recording:
        return _UNTRACED
    dotted = {key.replace("_", "."): value for key, value in attributes.items()}
    return _current(_tracer.start(name, kind, parent.traceparent, dotted))


def trace_metadata() -> tuple[tuple[str, str], ...]:
    """For a call to another service."""
    span = current_span.get()
    return ((TRACEPARENT, span.traceparent),) if span else ()


@contextmanager
def _current(span: Span) -> Iterator[None]:
    outer, code, reason = current_span.get(), "CANCELLED", ""
    current_span.set(span)
    try:
        yield
        code = "OK"
    except Refused as refusal:
        code, reason = refusal.reason.code.name, refusal.reason.name
        raise
    except Exception:
        code = Reason.INTERNAL.code.name
        raise
    finally:
        current_span.set(outer)
        span.end(code, reason)
