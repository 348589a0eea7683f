"""The listening socket, and limits on how slowly, and in how many pieces, a request may come."""

import asyncio
import errno
import math
import socket
from typing import cast

import h11
from uvicorn.protocols.http.h11_impl import H11Protocol

from bura_gateway.metering import PARSING_SECONDS
from bura_serving.errors import CannotStart
from bura_serving.runtime.cpu import thread_cpu

REQUEST_SECONDS = 10
"""For a request to arrive whole, from the connection's start or the request's first byte."""
UNREAD_SECONDS = 30
"""For a peer to read what it is sent."""
HEADER_BYTES = 16 * 1024
MAX_BODY_PIECES = 1000
"""Chunks, or reads from the network. Each is parsed in Python, however small it is."""
FEED_BYTES = 2048
"""A parser gets this much at a time, so that a limit can stop it early."""


def listen(host: str, port: int, flag: str) -> socket.socket:
    try:
        family, _, _, _, address = socket.getaddrinfo(host, port, type=socket.SOCK_STREAM)[0]
        listener = socket.create_server(
            address, family=family, backlog=2048, dualstack_ipv6=host == "::"
        )
    except (OSError, ValueError) as error:
        if getattr(error, "errno", None) == errno.EADDRINUSE:
            raise CannotStart(f"Port {port} is in use. Choose another with {flag}.") from None
        cause = getattr(error, "strerror", None) or error
        raise CannotStart(f"Cannot serve HTTP on {host!r}, port {port}: {cause}.") from None
    if option := getattr(socket, "TCP_USER_TIMEOUT", None):  # Linux. Connections inherit it.
        listener.setsockopt(socket.IPPROTO_TCP, option, UNREAD_SECONDS * 1000)
    return listener


class _BoundedParser(h11.Connection):
    """h11 limits only headers that are still incomplete, so this feeds it a little at a time."""

    def __init__(self) -> None:
        super().__init__(h11.SERVER, HEADER_BYTES)
        self._unfed = bytearray()
        self._pieces = 0

    def receive_data(self, data: bytes) -> None:
        self._unfed += data

    def next_event(self) -> h11.Event | type[h11.NEED_DATA] | type[h11.PAUSED]:
        while (event := super().next_event()) is h11.NEED_DATA and self._unfed:
            super().receive_data(bytes(self._unfed[:FEED_BYTES]))
            del self._unfed[:FEED_BYTES]
        if isinstance(event, h11.Request):
            self._pieces = 0
        elif isinstance(event, h11.Data):
            self._pieces += 1
            if self._pieces > MAX_BODY_PIECES:
                raise h11.RemoteProtocolError("too many pieces")
        return event


class RequestTimeoutProtocol(H11Protocol):
    """Uvicorn has no read timeout, nor a public hook for one, so this extends a private class.

    It is h11's, because httptools drops the body of a request that offers `Upgrade: h2c`.
    """

    _timer: asyncio.TimerHandle | None = None

    def connection_made(self, transport: asyncio.Transport) -> None:  # type: ignore[override]
        super().connection_made(transport)
        self.conn = _BoundedParser()
        self._expect_request(True)

    def data_received(self, data: bytes) -> None:
        began = thread_cpu()
        super().data_received(data)
        if scope := cast(dict[str, float], self.scope):
            scope[PARSING_SECONDS] = scope.get(PARSING_SECONDS, 0) + thread_cpu() - began
        is_http = self.transport.get_protocol() is self
        self._expect_request(is_http and self.conn.their_state in (h11.IDLE, h11.SEND_BODY))

    def _should_upgrade(self) -> bool:
        """Uvicorn upgrades before it counts connections. One too many gets its 503 this way."""
        is_full = len(self.connections) >= (self.limit_concurrency or math.inf)
        return not is_full and super()._should_upgrade()

    def handle_websocket_upgrade(self, event: h11.Request) -> None:
        self._expect_request(False)
        super().handle_websocket_upgrade(event)

    def send_400_response(self, msg: str) -> None:
        if self.conn.our_state in (h11.IDLE, h11.SEND_RESPONSE):
            limits = f"{HEADER_BYTES:,} bytes of headers, and a body in {MAX_BODY_PIECES:,} pieces"
            super().send_400_response(f"{msg} A request has at most {limits}.")
        else:  # The request was answered before all of it had come.
            self.transport.close()

    def connection_lost(self, exc: Exception | None) -> None:
        self._expect_request(False)
        super().connection_lost(exc)

    def _expect_request(self, is_unfinished: bool) -> None:
        if is_unfinished and not self._timer:
            self._timer = self.loop.call_later(REQUEST_SECONDS, self.transport.abort)
        elif self._timer and not is_unfinished:
            self._timer.cancel()
            self._timer = None
