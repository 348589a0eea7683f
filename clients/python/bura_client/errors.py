"""What can go wrong with a call."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import grpc
from grpc import StatusCode

from bura.v1 import refusal_pb2

_CODES = {code.value[0]: code for code in StatusCode}
# With no reason attached, these come from the connection or a proxy, not from the service.
_TRANSPORT_CODES = (
    StatusCode.UNAVAILABLE,
    StatusCode.DEADLINE_EXCEEDED,
    StatusCode.CANCELLED,
    StatusCode.INTERNAL,
    StatusCode.UNKNOWN,
)
_RETRYABLE_REASONS = ("TOO_MANY_CALLS", "READER_TOO_SLOW")


class BuraError(Exception):
    """A call failed. `str()` is a sentence for a player, and `reason` is for programs."""

    def __init__(self, reason: str, message: str, code: StatusCode, retry_after: float = 0) -> None:
        super().__init__(message)
        self.reason = reason
        self.code = code
        self.retry_after = retry_after
        self.metadata: dict[str, str] = {}
        """The facts in the sentence, where a call gives them."""
        self.is_passing = code is StatusCode.UNAVAILABLE or reason in _RETRYABLE_REASONS
        """Whether the failure is transient, so that a retry is likely to work."""


class Unavailable(BuraError):
    """No answer came. If the call was to change something, it may or may not have."""


class StaleMove(BuraError):
    """The game moved on first: a partner answered, or time ran out. Go on to the next view."""


def unreachable(message: str) -> Unavailable:
    return Unavailable("UNREACHABLE", message, StatusCode.UNAVAILABLE)


@contextmanager
def coach_unavailable() -> Iterator[None]:
    """To a caller, a coach that is full is one more that is unavailable."""
    try:
        yield
    except BuraError as error:
        is_away = isinstance(error, Unavailable) or error.reason == "COACH_FULL"
        if not is_away or error.reason == "COACH_STARTING":  # That one says how far it has got.
            raise
        sentence = "The coach is unavailable just now."
        raise Unavailable(error.reason, sentence, error.code, error.retry_after) from error


def from_refusal(refusal: refusal_pb2.Refusal) -> BuraError:
    code = _CODES.get(refusal.code, StatusCode.UNKNOWN)
    kind = Unavailable if code is StatusCode.UNAVAILABLE else BuraError
    if refusal.reason == "STALE_POSITION":
        kind = StaleMove
    error = kind(refusal.reason, refusal.message, code, refusal.retry_delay_ms / 1000)
    error.metadata = dict(refusal.metadata)
    return error


def from_rpc_error(error: grpc.aio.AioRpcError, address: str) -> BuraError:
    trailers: Any = error.trailing_metadata() or ()
    for key, value in trailers:
        if key == "bura-refusal-bin":
            return from_refusal(refusal_pb2.Refusal.FromString(value))
    if error.code() in _TRANSPORT_CODES:
        failure = unreachable(f"Cannot reach the Bura service at {address}.")
        failure.add_note(error.details() or "")
        return failure
    return BuraError(error.code().name, error.details() or error.code().name, error.code())
