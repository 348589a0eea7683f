"""Structured logs on standard error. Give a logger ids and counts, never a token or a card."""

import io
import logging
import sys
from collections.abc import Iterator
from contextlib import contextmanager, redirect_stderr

import structlog
from structlog.typing import EventDict

from bura_serving.timing import DEFAULT_SLOW_SECONDS, Timing, ids_in
from bura_serving.tracing.spans import current_span

_STATUS_NOT_SENT = "SendStatusFromServerOperation"
"""In the error that grpc.aio logs when a caller leaves at a stream's last message, as it may."""


def configure_logging(
    level: int | str = logging.INFO, slow_seconds: float = DEFAULT_SLOW_SECONDS
) -> None:
    Timing.slow_seconds = slow_seconds
    structlog.configure(
        processors=[
            structlog.contextvars.merge_contextvars,
            _add_trace,
            structlog.processors.add_log_level,
            structlog.processors.TimeStamper("iso"),
            # Plain tracebacks: richer ones print local variables, and those hold hidden cards.
            structlog.processors.format_exc_info,
            structlog.processors.JSONRenderer(),
        ],
        wrapper_class=structlog.make_filtering_bound_logger(level),
        logger_factory=structlog.WriteLoggerFactory(sys.stderr),
    )
    logging.basicConfig(handlers=[_LibraryHandler()], level=logging.WARNING, force=True)
    logging.captureWarnings(True)


def _add_trace(logger: object, level: str, event: EventDict) -> EventDict:
    span = current_span.get()
    return {**ids_in(span.traceparent), **event} if span else event


def announce(event: str) -> None:
    """A line of the log at any level, on standard output, for whoever started the process."""
    printer = structlog.PrintLogger()
    structlog.wrap_logger(printer, wrapper_class=structlog.BoundLogger).info(event)


@contextmanager
def logging_stray_output() -> Iterator[None]:
    """What Python and libraries print to standard error, such as a thread's traceback."""
    with redirect_stderr(_StrayOutput()):
        yield


class _StrayOutput(io.StringIO):
    def write(self, text: str) -> int:
        if text.strip():
            structlog.get_logger().warning("stray output", text=text.rstrip())
        return len(text)


class _LibraryHandler(logging.Handler):
    """Turns the standard `logging` records of libraries into JSON too."""

    def emit(self, record: logging.LogRecord) -> None:
        level = min(max(record.levelno // 10 * 10, logging.DEBUG), logging.CRITICAL)
        if record.exc_info and _STATUS_NOT_SENT in str(record.exc_info[1]):
            level = logging.DEBUG
        structlog.get_logger().log(
            level, record.getMessage(), logger=record.name, exc_info=record.exc_info
        )
