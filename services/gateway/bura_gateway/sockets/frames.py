"""Accepting a WebSocket, and reading and writing its messages in either subprotocol."""

from collections.abc import Awaitable, Callable
from contextlib import suppress
from typing import NamedTuple

from google.protobuf.message import Message
from starlette.responses import PlainTextResponse
from starlette.websockets import WebSocket, WebSocketDisconnect

from bura.v1 import refusal_pb2
from bura_gateway.metering import current_payer
from bura_gateway.proto_json import from_json, to_json
from bura_gateway.upstreams import Metadata, caller_metadata
from bura_serving.refusals import Reason, Refused

BINARY_SUBPROTOCOL = "bura.v1.proto"
JSON_SUBPROTOCOL = "bura.v1.json"
REFUSED_CLOSE_CODE = 4000
"""Plus the refusal's gRPC code."""

_SUBPROTOCOLS = (BINARY_SUBPROTOCOL, JSON_SUBPROTOCOL)


class Frames:
    """A socket that takes and gives serialized messages, whichever its subprotocol."""

    def __init__(self, socket: WebSocket, endpoint: "SocketEndpoint", is_json: bool) -> None:
        self._socket = socket
        self._endpoint = endpoint
        self._is_json = is_json
        self._last_sent = b""
        self.payer = current_payer.get()

    def header(self, name: str) -> str:
        return self._socket.headers.get(name, "")

    def metadata(self, authorization: str, traceparent: str) -> Metadata:
        forwarded_for, peer = self._socket.headers.getlist("x-forwarded-for"), self._socket.client
        over_tls = self._socket.scope["scheme"] == "wss"
        host = peer.host if peer else ""
        return caller_metadata(authorization, forwarded_for, host, over_tls, traceparent)

    async def next_frame(self) -> str | bytes:
        message = await self._socket.receive()
        if message["type"] == "websocket.disconnect":
            raise WebSocketDisconnect
        frame: str | bytes = message["text"] if "text" in message else message["bytes"]
        return frame

    async def receive(self) -> bytes:
        frame = await self.next_frame()
        await self.payer.pace_frame(frame)
        if self._is_json:
            text = frame.encode() if isinstance(frame, str) else frame
            return await from_json(text, self._endpoint.request_type)
        if isinstance(frame, str):
            sentence = f"Frames are binary, unless the subprotocol is {JSON_SUBPROTOCOL}."
            raise Refused(Reason.MALFORMED_REQUEST, sentence)
        return frame

    async def send(self, response: bytes) -> None:
        self._last_sent = response
        if self._is_json:
            await self._socket.send_text(await to_json(response, self._endpoint.response_type))
        else:
            await self._socket.send_bytes(response)

    async def close(self) -> None:
        await self._socket.close()

    async def close_with(self, refusal: refusal_pb2.Refusal, last: Message) -> None:
        """`last` is the frame that holds the refusal. A table that is stopping has sent it."""
        if (response := last.SerializeToString()) != self._last_sent:
            await self.send(response)
        await self._socket.close(REFUSED_CLOSE_CODE + refusal.code, refusal.reason)


class SocketEndpoint(NamedTuple):
    request_type: type[Message]
    response_type: type[Message]
    converse: Callable[[Frames], Awaitable[None]]
    allowed_origins: frozenset[str]

    async def serve(self, socket: WebSocket) -> None:
        offered = socket.scope["subprotocols"]
        subprotocol = next((name for name in offered if name in _SUBPROTOCOLS), None)
        with suppress(WebSocketDisconnect, OSError):
            if not self._is_origin_allowed(socket):
                await _deny(socket, 403, "BURA_ALLOWED_ORIGINS omits this origin.")
            elif offered and not subprotocol:
                await _deny(socket, 400, f"The subprotocol is {' or '.join(_SUBPROTOCOLS)}.")
            else:
                await socket.accept(subprotocol)
                await self.converse(Frames(socket, self, subprotocol == JSON_SUBPROTOCOL))

    def _is_origin_allowed(self, socket: WebSocket) -> bool:
        """Browsers apply no CORS to a socket. Other clients send no origin."""
        origin = socket.headers.get("origin", "").lower()
        is_own_page = origin.partition("://")[2] == socket.headers.get("host", "").lower()
        return not origin or is_own_page or bool(self.allowed_origins & {origin, "*"})


async def _deny(socket: WebSocket, status: int, text: str) -> None:
    await socket.send_denial_response(PlainTextResponse(f"{text}\n", status))
