"""What every protocol shares in calling a service: the caller's identity, and draining."""

import asyncio
import re
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from typing import NamedTuple

import grpc
from google.protobuf.descriptor import ServiceDescriptor

from bura_gateway import metrics
from bura_gateway.metering import current_payer
from bura_serving.auth.clear_text import CLEAR_FROM_HEADER
from bura_serving.calls.cancellation import is_being_cancelled
from bura_serving.refusals import Reason, Refused, draining
from bura_serving.tracing.spans import TRACEPARENT

Metadata = tuple[tuple[str, str], ...]

_MOST_HEADER_CHARACTERS = 2048
_TRACEPARENT = re.compile(r"[0-9a-f-]{55}")


class Upstream(NamedTuple):
    name: str
    channel: grpc.aio.Channel
    services: tuple[ServiceDescriptor, ...]
    away: Callable[[], Refused] | None
    """What its callers are told if it cannot be reached, where the rest works on without it."""


class OpenStreams:
    def __init__(self) -> None:
        self._calls: set[grpc.aio.Call] = set()
        self._timeouts: set[asyncio.Timeout] = set()
        self.is_draining = False

    def drain(self) -> None:
        """Ends every stream, so that its client resumes elsewhere."""
        self.is_draining = True
        for call in list(self._calls):
            call.cancel()
        for timeout in self._timeouts:
            if not timeout.expired():
                timeout.reschedule(0)

    @contextmanager
    def interrupting(self, timeout: asyncio.Timeout) -> Iterator[None]:
        """A drain makes the timeout expire."""
        if self.is_draining:
            raise draining()
        self._timeouts.add(timeout)
        try:
            yield
        finally:
            self._timeouts.discard(timeout)

    @contextmanager
    def tracking(self, call: grpc.aio.Call) -> Iterator[None]:
        self._calls.add(call)
        try:
            if self.is_draining:
                raise draining()
            with metrics.STREAMS.track_inprogress():
                yield
        except asyncio.CancelledError:
            if not self.is_draining or is_being_cancelled():
                raise
            raise draining() from None
        finally:
            self._calls.discard(call)
            call.cancel()


def caller_metadata(
    authorization: str | None,
    forwarded_for: Iterable[str],
    peer: str,
    over_tls: bool,
    traceparent: str,
) -> Metadata:
    """The services decide which proxies to trust, so this only says who called, and how."""
    metadata = [("x-forwarded-for", ", ".join([*forwarded_for, peer]))]
    if not over_tls:
        metadata.append((CLEAR_FROM_HEADER, peer or "unknown"))
    if authorization:
        metadata.append(("authorization", authorization))
    for name, value in metadata:
        if not (value.isascii() and value.isprintable() and len(value) <= _MOST_HEADER_CHARACTERS):
            raise Refused(
                Reason.MALFORMED_REQUEST,
                f"The {name} header may have up to {_MOST_HEADER_CHARACTERS:,} printable ASCII "
                "characters.",
            )
    if _TRACEPARENT.fullmatch(traceparent):  # The standard has any other ignored.
        metadata.append((TRACEPARENT, traceparent))
    return (*metadata, *current_payer.get().question)
