"""Timing what a caller waits for: a call, a move or a piece of advice."""

import time

import structlog

from bura_serving.tracing.spans import current_span, start_span

log = structlog.get_logger()

DEFAULT_SLOW_SECONDS = 0.5


class Timing:
    """It has a span if tracing is on, and a line in the log if it is slow."""

    __slots__ = ("_began", "_ids", "_is_over", "_name", "_what", "span")

    slow_seconds = DEFAULT_SLOW_SECONDS
    """For the whole process."""

    def __init__(self, what: str, name: str, traceparent: str | None, **ids: str) -> None:
        """With None for a `traceparent` it has no span. With an empty one it starts a trace."""
        self.span = None if traceparent is None else start_span(name, traceparent, "SERVER", **ids)
        self._what, self._name, self._ids = what, name, ids
        self._began, self._is_over = time.perf_counter(), False

    def make_current(self) -> "Timing":
        """What this task does from now on is part of its span, and its logs name the trace."""
        if self.span:
            current_span.set(self.span)
        return self

    def note_account(self, account_id: str) -> None:
        self._ids["account_id"] = account_id

    def restart(self) -> None:
        self._began = time.perf_counter()

    def end(self, code: str = "OK", reason: str = "") -> float:
        """Returns the seconds so far. Only the first end is logged, and ends the span."""
        seconds = time.perf_counter() - self._began
        if self._is_over:
            return seconds
        self._is_over = True
        if seconds >= self.slow_seconds:
            trace = ids_in(self.span.traceparent) if self.span else {}
            facts = {"seconds": round(seconds, 3), "code": code, "reason": reason}
            log.warning(f"slow {self._what}", method=self._name, **facts, **self._ids, **trace)
        if self.span:
            self.span.end(code, reason)
        return seconds


def ids_in(traceparent: str) -> dict[str, str]:
    _, trace_id, span_id, _ = traceparent.split("-")
    return {"trace_id": trace_id, "span_id": span_id}
