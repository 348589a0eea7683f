"""Unary calls and server streams by the Connect protocol, with binary bodies."""

import asyncio
from collections.abc import AsyncGenerator, Iterator, Sequence
from contextlib import aclosing, contextmanager
from functools import cache
from typing import Any

import pyqwest
from connectrpc.client import ConnectClient
from connectrpc.compat import google_protobuf_binary_codec
from connectrpc.errors import ConnectError
from connectrpc.method import IdempotencyLevel, MethodInfo, StreamType
from google.protobuf import descriptor_pool
from google.protobuf.message import Message
from google.protobuf.message_factory import GetMessageClass
from grpc import StatusCode

from bura.v1 import refusal_pb2
from bura_loadtest.gateway.streams import Stream, failed

Metadata = Sequence[tuple[str, str]]

_IDLE_CONNECTIONS = 10_000
"""A browser keeps its connection between calls, so none is closed for being spare."""


class ConnectCalls:
    def __init__(self, url: str, ca_pem: str) -> None:
        self._transport = pyqwest.HTTPTransport(
            tls_ca_cert=ca_pem.encode() or None,
            tls_include_system_certs=url.startswith("https:") and not ca_pem,
            pool_max_idle_per_host=_IDLE_CONNECTIONS,
            use_system_dns=True,
            follow_redirects=False,
            enable_otel=False,
        )
        options: dict[str, Any] = {
            "codec": google_protobuf_binary_codec(),
            "send_compression": None,
            "http_client": pyqwest.Client(self._transport),
        }
        # A browser accepts gzip for a whole response, but not for the messages of a stream.
        self._unary = ConnectClient(f"{url}/api", **options)
        self._streaming = ConnectClient(f"{url}/api", accept_compression=(), **options)

    async def call(self, path: str, request: Message, metadata: Metadata, timeout: float) -> Any:
        with _failing_as_grpc():
            return await self._unary.execute_unary(
                request=request,
                method=_method_at(path),
                headers=dict(metadata),
                timeout_ms=round(timeout * 1000),
            )

    def open(self, path: str, request: Message, metadata: Metadata) -> Stream:
        return Stream(self._responses(path, request, metadata))

    async def close(self) -> None:
        await self._transport.aclose()

    async def _responses(
        self, path: str, request: Message, metadata: Metadata
    ) -> AsyncGenerator[Any, None]:
        responses: Any = self._streaming.execute_server_stream(
            request=request, method=_method_at(path), headers=dict(metadata)
        )
        with _failing_as_grpc():
            async with aclosing(responses):
                async for response in responses:
                    yield response


@cache
def _method_at(path: str) -> MethodInfo[Any, Any]:
    _, service, name = path.split("/")
    method = descriptor_pool.Default().FindMethodByName(f"{service}.{name}")
    return MethodInfo(
        name=name,
        service_name=service,
        input=GetMessageClass(method.input_type),
        output=GetMessageClass(method.output_type),
        idempotency_level=IdempotencyLevel.UNKNOWN,
        stream_type=StreamType.SERVER_STREAM if method.server_streaming else StreamType.UNARY,
    )


@contextmanager
def _failing_as_grpc() -> Iterator[None]:
    try:
        yield
    except ConnectError as error:
        # The library turns the cancelling of its caller into an error, which would be retried.
        if isinstance(error.__cause__, asyncio.CancelledError):
            raise error.__cause__ from None
        details = {detail.type_name: detail.message_bytes for detail in error.details}
        code = StatusCode[error.code.name.replace("CANCELED", "CANCELLED")]
        refusal = details.get(refusal_pb2.Refusal.DESCRIPTOR.full_name)
        raise failed(code, error.message, refusal) from None
