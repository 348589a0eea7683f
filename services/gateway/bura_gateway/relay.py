"""A reverse proxy from Connect to each public gRPC service. Nothing here knows the game."""

import asyncio
from collections.abc import AsyncIterator, Iterator
from contextlib import contextmanager
from typing import Any, NamedTuple

import grpc
import structlog
from connectrpc.code import Code
from connectrpc.errors import ConnectError
from connectrpc.method import IdempotencyLevel, MethodInfo, StreamType
from connectrpc.request import RequestContext
from connectrpc.server import ConnectASGIApplication, Endpoint
from google.protobuf.descriptor import MethodDescriptor, ServiceDescriptor
from google.protobuf.message import Message
from google.protobuf.message_factory import GetMessageClass

from bura_gateway import metrics
from bura_gateway.codecs import CODECS, BoundedGzip
from bura_gateway.errors import from_refused, from_upstream
from bura_serving.refusals import Reason, Refused, draining, internal_error
from bura_serving.server import TRANSPORT_MESSAGE_BYTES

log = structlog.get_logger()

PREFIX = "/api"
UNARY_SECONDS = 120
"""The longest that a call may take, unless it is a stream. A review is the slowest."""

Context = RequestContext[Any, Any]


class Upstream(NamedTuple):
    name: str
    channel: grpc.aio.Channel
    services: tuple[ServiceDescriptor, ...]


class Relay(ConnectASGIApplication[None]):
    """Built from the descriptors, so a new RPC of a public service needs no change here."""

    def __init__(self, upstreams: list[Upstream]) -> None:
        self._streams: set[grpc.aio.Call] = set()
        self._is_draining = False
        offered = {
            f"{PREFIX}/{service.full_name}/{method.name}": (upstream, method)
            for upstream in upstreams
            for service in upstream.services
            for method in service.methods
            if not method.client_streaming  # HTTP/1.1 cannot carry one.
        }
        endpoints = {path: self._endpoint(*call) for path, call in offered.items()}
        self.is_stream_at = {path: m.server_streaming for path, (_, m) in offered.items()}
        super().__init__(
            service=None,
            endpoints=lambda _: endpoints,
            read_max_bytes=TRANSPORT_MESSAGE_BYTES,
            codecs=CODECS,
            compressions=[BoundedGzip()],
        )

    @property
    def path(self) -> str:
        return PREFIX

    def drain(self) -> None:
        """Ends every stream, so that its client resumes elsewhere."""
        self._is_draining = True
        for call in list(self._streams):
            call.cancel()

    def _endpoint(self, upstream: Upstream, method: MethodDescriptor) -> Any:
        info = MethodInfo(
            name=method.name,
            service_name=method.containing_service.full_name,
            input=GetMessageClass(method.input_type),
            output=GetMessageClass(method.output_type),
            idempotency_level=IdempotencyLevel.UNKNOWN,
            stream_type=StreamType.SERVER_STREAM if method.server_streaming else StreamType.UNARY,
        )
        channel: Any = upstream.channel
        send = (channel.unary_stream if method.server_streaming else channel.unary_unary)(
            f"/{info.service_name}/{info.name}",
            info.input.SerializeToString,
            info.output.FromString,
        )

        async def unary(request: Message, context: Context) -> Any:
            with _instrumented(upstream, method), metrics.CALL_SECONDS.labels(method.name).time():
                seconds = min(_seconds_left(context) or UNARY_SECONDS, UNARY_SECONDS)
                return await send(request, metadata=_metadata(context), timeout=seconds)

        async def stream(request: Message, context: Context) -> AsyncIterator[Any]:
            with _instrumented(upstream, method):
                if self._is_draining:
                    raise draining()
                call = send(request, metadata=_metadata(context), timeout=_seconds_left(context))
                with self._tracking(call):
                    while (response := await call.read()) is not grpc.aio.EOF:
                        yield response

        if method.server_streaming:
            return Endpoint.server_stream(info, stream)
        return Endpoint.unary(info, unary)

    @contextmanager
    def _tracking(self, call: grpc.aio.Call) -> Iterator[None]:
        self._streams.add(call)
        try:
            with metrics.STREAMS.track_inprogress():
                yield
        except asyncio.CancelledError:
            # gRPC raises this in the reader of a call that `drain` cancelled.
            if (task := asyncio.current_task()) and task.cancelling():
                raise
            raise draining() from None
        finally:
            self._streams.discard(call)
            call.cancel()


@contextmanager
def _instrumented(upstream: Upstream, method: MethodDescriptor) -> Iterator[None]:
    """Counts the call, and turns whatever ended it into a Connect error."""
    outcome = Code.CANCELED.name
    try:
        yield
        outcome = "OK"
    except Exception as error:
        failure = _as_connect_error(error, upstream, method)
        outcome = failure.code.name
        raise failure from None
    finally:
        metrics.CALLS.labels(method.name, outcome).inc()
        log.debug("call relayed", method=method.name, code=outcome)


def _as_connect_error(
    error: Exception, upstream: Upstream, method: MethodDescriptor
) -> ConnectError:
    if isinstance(error, grpc.aio.AioRpcError):
        return from_upstream(error, upstream.name)
    if isinstance(error, Refused):
        return from_refused(error)
    # Left to itself, the library would send the caller the exception's text.
    log.error("call failed", method=method.full_name, exc_info=error)
    return from_refused(internal_error())


def _seconds_left(context: Context) -> float | None:
    return None if context.timeout_ms is None else max(context.timeout_ms / 1000, 0.001)


def _metadata(context: Context) -> list[tuple[str, str]]:
    """The services decide which proxies to trust, so this only appends to x-forwarded-for."""
    headers = context.request_headers
    peer = (context.client_address or "").rpartition(":")[0]
    metadata = [("x-forwarded-for", ", ".join([*headers.getall("x-forwarded-for"), peer]))]
    if token := headers.get("authorization"):
        metadata.append(("authorization", token))
    for name, value in metadata:
        if not (value.isascii() and value.isprintable() and len(value) <= 2048):
            sentence = f"The {name} header may have up to 2,048 printable ASCII characters."
            raise Refused(Reason.MALFORMED_REQUEST, sentence)
    return metadata
