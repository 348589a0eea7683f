"""A player's streams, on the gateway's WebSocket."""

import asyncio
import ssl
from collections.abc import AsyncGenerator
from contextlib import suppress
from functools import cache
from http import HTTPStatus
from itertools import count
from typing import Any

from google.protobuf.message import Message
from grpc import StatusCode
from websockets.asyncio.client import ClientConnection, connect
from websockets.exceptions import ConnectionClosed, InvalidHandshake, InvalidStatus
from websockets.typing import Origin, Subprotocol

from bura.v1.socket_pb2 import SocketRequest, SocketResponse, StreamEnd
from bura_loadtest.gateway.streams import Stream, failed

KINDS = {
    "/bura.v1.TableService/Play": "play",
    "/bura.v1.LobbyService/WatchAccount": "watch_account",
    "/bura.v1.CoachService/StreamAdvice": "advice",
}
_SUBPROTOCOL = Subprotocol("bura.v1.proto")
_OPENING_SECONDS = 30


class SharedSocket:
    """It lasts until the gateway closes it, as it does soon after its last stream."""

    def __init__(self, url: str, ca_pem: str) -> None:
        self._ids = count(1)
        self._inboxes: dict[int, asyncio.Queue[SocketResponse | None]] = {}
        self._unsent: asyncio.Queue[bytes] = asyncio.Queue()
        self.running = asyncio.create_task(self._run(url, ca_pem))
        self.running.add_done_callback(self._on_end)

    def open(self, kind: str, token: str, request: Message | None = None) -> "SocketStream":
        self._inboxes[stream_id := next(self._ids)] = asyncio.Queue()
        return SocketStream(self, stream_id, kind, token, request)

    def send(self, request: SocketRequest) -> None:
        self._unsent.put_nowait(request.SerializeToString())

    def forget(self, stream_id: int) -> None:
        if self._inboxes.pop(stream_id, None):
            self.send(SocketRequest(stream_id=stream_id, end=StreamEnd()))

    async def responses(self, stream_id: int, kind: str) -> AsyncGenerator[Any, None]:
        inbox = self._inboxes[stream_id]
        while (response := await inbox.get()) and not response.HasField("end"):
            yield getattr(response, kind)
        self._inboxes.pop(stream_id, None)
        if not response:
            error = None if self.running.cancelled() else self.running.exception()
            raise error or failed(StatusCode.UNAVAILABLE, "The socket was closed.")
        if (refusal := response.end.refusal).reason:
            raise failed(StatusCode.UNKNOWN, refusal.message, refusal.SerializeToString())
        if refusal.code:
            raise failed(StatusCode.UNAVAILABLE, refusal.message)

    async def _run(self, url: str, ca_pem: str) -> None:
        socket = await open_socket(url, ca_pem)
        writing = asyncio.create_task(self._write(socket))
        try:
            with suppress(ConnectionClosed):
                while True:
                    response = SocketResponse.FromString(await socket.recv(decode=False))
                    for stream_id in [response.stream_id] if response.stream_id else self._inboxes:
                        if inbox := self._inboxes.get(stream_id):
                            inbox.put_nowait(response)
        finally:
            writing.cancel()
            socket.transport.abort()

    async def _write(self, socket: ClientConnection) -> None:
        with suppress(ConnectionClosed):
            while True:
                await socket.send(await self._unsent.get())

    def _on_end(self, running: asyncio.Task[None]) -> None:
        if not running.cancelled():
            running.exception()
        for inbox in self._inboxes.values():
            inbox.put_nowait(None)


class SocketStream(Stream):
    def __init__(
        self, socket: SharedSocket, stream_id: int, kind: str, token: str, request: Message | None
    ) -> None:
        super().__init__(socket.responses(stream_id, kind))
        self._socket = socket
        self._next_frame = SocketRequest(stream_id=stream_id, access_token=token)
        self._kind = kind
        self._reader.add_done_callback(lambda _: socket.forget(stream_id))
        if request is not None:
            self._send(request)

    async def write(self, request: Message) -> None:
        """If the socket has failed, whoever reads it will find out why."""
        self._send(request)

    async def done_writing(self) -> None:
        """A stream on the socket has no half to close."""

    def _send(self, request: Message) -> None:
        frame = self._next_frame
        getattr(frame, self._kind).MergeFromString(request.SerializeToString())
        self._socket.send(frame)
        self._next_frame = SocketRequest(stream_id=frame.stream_id)


async def open_socket(url: str, ca_pem: str) -> ClientConnection:
    """`url` is the gateway's, with http or https."""
    try:
        return await connect(
            f"ws{url.removeprefix('http')}/api/socket",
            origin=Origin(url),
            subprotocols=[_SUBPROTOCOL],
            ssl=_trusting(ca_pem) if url.startswith("https:") else None,
            open_timeout=_OPENING_SECONDS,
            compression=None,
            ping_interval=None,  # A browser sends none. Its streams' heartbeats show it is alive.
            proxy=None,
        )
    except InvalidStatus as error:
        status = error.response.status_code
        is_passing = status >= 500 or status == HTTPStatus.TOO_MANY_REQUESTS
        sentence = f"{url} refused the WebSocket with HTTP {status}. Try --transport connect."
        code = StatusCode.UNAVAILABLE if is_passing else StatusCode.UNIMPLEMENTED
        raise failed(code, sentence) from None
    except (OSError, InvalidHandshake) as error:
        raise failed(StatusCode.UNAVAILABLE, str(error)) from None


@cache
def _trusting(ca_pem: str) -> ssl.SSLContext:
    """Cached, since loading the system's authorities takes far longer than a handshake."""
    return ssl.create_default_context(cadata=ca_pem or None)
