"""The gateway as a gRPC channel, so that the client's stubs, retries and resuming work on it."""

from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager
from functools import partial
from typing import Any, cast

import grpc

from bura_client import Client
from bura_client.errors import from_rpc_error
from bura_client.link import Link, Route
from bura_loadtest.gateway.connect_calls import ConnectCalls, Metadata
from bura_loadtest.gateway.shared_socket import KINDS, SharedSocket, SocketStream, open_socket


class _GatewayChannel:
    """As much of a channel as generated stubs use."""

    def __init__(self, url: str, ca_pem: str, uses_socket: bool) -> None:
        self._url = url
        self._ca_pem = ca_pem
        self._uses_socket = uses_socket
        self._calls = ConnectCalls(url, ca_pem)
        self._sockets: dict[str, SharedSocket] = {}
        """By token, so that each player has its own."""

    def unary_unary(self, path: str, **_: Any) -> Callable[..., Any]:
        return partial(self._calls.call, path)

    def unary_stream(self, path: str, **_: Any) -> Callable[..., Any]:
        is_on_socket = self._uses_socket and path in KINDS
        return partial(self._open_on_socket if is_on_socket else self._calls.open, path)

    def stream_stream(self, path: str, **_: Any) -> Callable[..., Any]:
        return partial(self._open_on_socket, path, None)

    async def close(self) -> None:
        for socket in self._sockets.values():
            socket.running.cancel()
        await self._calls.close()

    def _open_on_socket(self, path: str, request: Any, metadata: Metadata) -> SocketStream:
        token = dict(metadata)["authorization"].removeprefix("Bearer ")
        if not (socket := self._sockets.get(token)) or socket.running.done():
            socket = self._sockets[token] = SharedSocket(self._url, self._ca_pem)
            socket.running.add_done_callback(lambda _: self._forget(token))
        return socket.open(KINDS[path], token, request)

    def _forget(self, token: str) -> None:
        if (socket := self._sockets.get(token)) and socket.running.done():
            del self._sockets[token]


@asynccontextmanager
async def connect_to_gateway(
    url: str, *, uses_socket: bool, ca_pem: str = "", patience: float
) -> AsyncIterator[Client]:
    """Without `uses_socket`, its tables play by `WatchTable` and `MakeMove`."""
    channel = _GatewayChannel(url, ca_pem, uses_socket)
    route = Route(url, cast(grpc.aio.Channel, channel), is_duplex=uses_socket)
    client = Client(Link([route] * 4, patience))
    try:
        yield client
    finally:
        await client.close()
        await channel.close()


async def check_socket(url: str, ca_pem: str) -> None:
    """Raises `BuraError` if the gateway has no WebSocket, or something on the way blocks it."""
    try:
        await (await open_socket(url, ca_pem)).close()
    except grpc.aio.AioRpcError as error:
        raise from_rpc_error(error, url) from None
