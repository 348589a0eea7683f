"""`Play` on the gateway's WebSocket."""

import asyncio
import ssl
from collections.abc import AsyncGenerator
from contextlib import suppress
from functools import cache
from http import HTTPStatus

from grpc import StatusCode
from websockets.asyncio.client import ClientConnection, connect
from websockets.exceptions import ConnectionClosed, InvalidHandshake, InvalidStatus
from websockets.frames import CloseCode
from websockets.typing import Origin, Subprotocol

from bura.v1 import table_pb2
from bura_loadtest.gateway.streams import Stream, failed

_SUBPROTOCOL = Subprotocol("bura.v1.proto")
_OPENING_SECONDS = 30


class PlaySocket(Stream):
    def __init__(self, url: str, ca_pem: str, authorization: str) -> None:
        self._socket: ClientConnection | None = None
        self._is_settled = asyncio.Event()
        """Set once it has signed in, or has failed to open."""
        super().__init__(self._responses(url, ca_pem, authorization))
        self._reader.add_done_callback(lambda _: self._is_settled.set())

    async def write(self, request: table_pb2.PlayRequest) -> None:
        """If the socket has failed, whoever reads it will find out why."""
        await self._is_settled.wait()
        if self._socket and not self._reader.done():
            with suppress(ConnectionClosed):
                await self._socket.send(request.SerializeToString())

    async def done_writing(self) -> None:
        """A WebSocket has no half to close: the gateway closes all of it."""

    async def _responses(
        self, url: str, ca_pem: str, authorization: str
    ) -> AsyncGenerator[table_pb2.PlayResponse, None]:
        socket = self._socket = await open_socket(url, ca_pem)
        last = table_pb2.PlayResponse()
        try:
            await socket.send(authorization)
            self._is_settled.set()
            while True:
                yield (last := table_pb2.PlayResponse.FromString(await socket.recv(decode=False)))
        except ConnectionClosed as closed:
            if last.HasField("refusal") and not last.refusal.request_id:
                refusal = last.refusal.SerializeToString()
                raise failed(StatusCode.UNKNOWN, last.refusal.message, refusal) from None
            if not closed.rcvd or closed.rcvd.code != CloseCode.NORMAL_CLOSURE:
                raise failed(StatusCode.UNAVAILABLE, str(closed)) from None
        finally:
            socket.transport.abort()


async def open_socket(url: str, ca_pem: str) -> ClientConnection:
    """`url` is the gateway's, with http or https."""
    try:
        return await connect(
            f"ws{url.removeprefix('http')}/api/play",
            origin=Origin(url),
            subprotocols=[_SUBPROTOCOL],
            ssl=_trusting(ca_pem) if url.startswith("https:") else None,
            open_timeout=_OPENING_SECONDS,
            compression=None,
            ping_interval=None,  # A browser sends none. The table's heartbeats show it is alive.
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
