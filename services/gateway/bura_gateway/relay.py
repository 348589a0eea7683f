"""A reverse proxy from Connect and gRPC-Web to each public gRPC service."""

from base64 import b64encode
from collections.abc import AsyncIterator, Iterator
from contextlib import aclosing, closing, contextmanager
from typing import Any

from connectrpc.code import Code
from connectrpc.method import IdempotencyLevel, MethodInfo, StreamType
from connectrpc.request import RequestContext
from connectrpc.server import ConnectASGIApplication, Endpoint
from google.protobuf.descriptor import MethodDescriptor
from google.protobuf.message_factory import GetMessageClass

from bura_gateway import metrics
from bura_gateway.codecs import Body, BoundedGzip, PassingCodec
from bura_gateway.errors import as_connect_error, code_of, refusal_for
from bura_gateway.heartbeats import responses_of
from bura_gateway.metering import ORDINARY_BYTES, current_payer
from bura_gateway.outcomes import RelayedCall
from bura_gateway.proto_json import from_json, to_json
from bura_gateway.staff import check_claims_to_be_staff, is_admin
from bura_gateway.upstreams import Metadata, OpenStreams, Upstream, caller_metadata
from bura_serving.calls.limits import TRANSPORT_MESSAGE_BYTES
from bura_serving.timing import Timing
from bura_serving.tracing.spans import TRACEPARENT, current_span

PREFIX = "/api"
UNARY_SECONDS = 120
"""The longest that a call may take, unless it is a stream. A review is the slowest."""

Context = RequestContext[Any, Any]


class Relay(ConnectASGIApplication[None]):
    """Built from the descriptors, so a new RPC of a public service needs no change here."""

    def __init__(self, upstreams: list[Upstream], streams: OpenStreams, over_tls: bool) -> None:
        self._over_tls = over_tls
        self._streams = streams
        offered = {
            f"/{service.full_name}/{method.name}": (upstream, method)
            for upstream in upstreams
            for service in upstream.services
            for method in service.methods
            if not method.client_streaming  # HTTP/1.1 cannot carry one.
        }
        endpoints = {path: self._endpoint(path, *call) for path, call in offered.items()}
        self.is_stream_at = {path: m.server_streaming for path, (_, m) in offered.items()}
        super().__init__(
            service=None,
            endpoints=lambda _: endpoints,
            read_max_bytes=TRANSPORT_MESSAGE_BYTES,
            codecs=[PassingCodec("proto"), PassingCodec("json")],
            compressions=[BoundedGzip(level=1)],
        )

    @property
    def path(self) -> str:
        return PREFIX

    def _endpoint(self, path: str, upstream: Upstream, method: MethodDescriptor) -> Any:
        info: MethodInfo[Any, Any] = MethodInfo(
            name=method.name,
            service_name=method.containing_service.full_name,
            input=GetMessageClass(method.input_type),
            output=GetMessageClass(method.output_type),
            idempotency_level=IdempotencyLevel.UNKNOWN,
            stream_type=StreamType.SERVER_STREAM if method.server_streaming else StreamType.UNARY,
        )
        channel: Any = upstream.channel
        send = (channel.unary_stream if method.server_streaming else channel.unary_unary)(path)

        async def start(body: Body, context: Context, seconds: float | None) -> Any:
            """Binary passes through unparsed. The service refuses bytes that are no message."""
            if refusal := current_payer.get().refusal:
                raise refusal.copy()
            if is_admin(method.containing_service):
                check_claims_to_be_staff(context.request_headers.get("authorization", ""))
            request = await from_json(body.data, info.input) if body.is_json else body.data
            return send(request, metadata=self._metadata(context), timeout=seconds)

        async def written_like(body: Body, response: bytes) -> bytes:
            return (await to_json(response, info.output)).encode() if body.is_json else response

        async def unary(body: Body, context: Context) -> bytes:
            with (
                _relaying(upstream, method, context),
                metrics.CALL_SECONDS.labels(method.name).time(),
            ):
                seconds = min(_seconds_left(context) or UNARY_SECONDS, UNARY_SECONDS)
                call, payer = await start(body, context, seconds), current_payer.get()
                try:
                    await payer.learn_from(call)
                    response = await call
                finally:
                    call.cancel()
                    del call  # It keeps its error, whose traceback keeps this frame.
                if len(response) > ORDINARY_BYTES:
                    await payer.bill.admit()
                return await written_like(body, response)

        async def stream(body: Body, context: Context) -> AsyncIterator[bytes]:
            # Proxies such as nginx buffer a stream unless they are told not to.
            context.response_headers["x-accel-buffering"] = "no"
            with _relaying(upstream, method, context) as relayed:
                call = await start(body, context, _seconds_left(context))
                with self._streams.tracking(call):
                    await (payer := current_payer.get()).learn_from(call)
                    async with aclosing(responses_of(call, method.name)) as responses:
                        async for response in responses:
                            relayed.note_answer()
                            await payer.pace_streamed(response)
                            yield await written_like(body, response)

        if method.server_streaming:
            return Endpoint.server_stream(info, stream)
        return Endpoint.unary(info, unary)

    def _metadata(self, context: Context) -> Metadata:
        headers = context.request_headers
        peer = (context.client_address or "").rpartition(":")[0]
        span, forwarded_for = current_span.get(), headers.getall("x-forwarded-for")
        traceparent = span.traceparent if span else headers.get(TRACEPARENT, "")
        return caller_metadata(
            headers.get("authorization"), forwarded_for, peer, self._over_tls, traceparent
        )


@contextmanager
def _relaying(
    upstream: Upstream, method: MethodDescriptor, context: Context
) -> Iterator[RelayedCall]:
    """Counts the call, and turns whatever ended it into a Connect error."""
    context.response_headers["cache-control"] = "no-store"
    timing = Timing("call", method.full_name, context.request_headers.get(TRACEPARENT, ""))
    with closing(RelayedCall(method.name, timing.make_current())) as relayed:
        try:
            yield relayed
        except Exception as error:
            refusal = refusal_for(error, upstream.name, method.name)
            if upstream.away and not refusal.reason and code_of(refusal) is Code.UNAVAILABLE:
                refusal = upstream.away().as_message()
            if refusal.reason and "grpc-web" in context.request_headers["content-type"]:
                trailer = b64encode(refusal.SerializeToString()).decode()
                context.response_trailers["bura-refusal-bin"] = trailer
            relayed.note_end(refusal)
            raise as_connect_error(refusal) from None
        relayed.note_end()


def _seconds_left(context: Context) -> float | None:
    return None if context.timeout_ms is None else max(context.timeout_ms / 1000, 0.001)
