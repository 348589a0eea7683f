"""`Play` on a WebSocket. Binary frames pass through unparsed."""

import asyncio
from contextlib import suppress
from typing import Any

import grpc
import structlog
from starlette.responses import PlainTextResponse, Response
from starlette.websockets import WebSocket, WebSocketDisconnect

from bura.v1 import refusal_pb2, table_pb2
from bura_gateway import metrics
from bura_gateway.errors import code_of, refusal_for
from bura_gateway.metering import current_payer
from bura_gateway.proto_json import from_json, to_json
from bura_gateway.upstreams import Metadata, OpenStreams, Upstream, caller_metadata
from bura_serving.refusals import Reason, Refused

log = structlog.get_logger()

BINARY_SUBPROTOCOL = "bura.v1.proto"
JSON_SUBPROTOCOL = "bura.v1.json"
SIGN_IN_SECONDS = 10
REFUSED_CLOSE_CODE = 4000
"""Plus the refusal's gRPC code."""

_SUBPROTOCOLS = (BINARY_SUBPROTOCOL, JSON_SUBPROTOCOL)


class PlaySocket:
    def __init__(
        self, tables: Upstream, streams: OpenStreams, allowed_origins: frozenset[str]
    ) -> None:
        channel: Any = tables.channel
        self._open = channel.stream_stream("/bura.v1.TableService/Play")
        self._service_name = tables.name
        self._streams = streams
        self._origins = allowed_origins

    async def serve(self, socket: WebSocket) -> None:
        offered = socket.scope["subprotocols"]
        subprotocol = next((name for name in offered if name in _SUBPROTOCOLS), None)
        with suppress(WebSocketDisconnect, OSError):
            if not self._is_origin_allowed(socket):
                denial = _denial(403, "BURA_ALLOWED_ORIGINS omits this origin.")
                await socket.send_denial_response(denial)
            elif offered and not subprotocol:
                denial = _denial(400, f"The subprotocol is {' or '.join(_SUBPROTOCOLS)}.")
                await socket.send_denial_response(denial)
            else:
                await socket.accept(subprotocol)
                await self._play(_Frames(socket, is_json=subprotocol == JSON_SUBPROTOCOL))

    def _is_origin_allowed(self, socket: WebSocket) -> bool:
        """Browsers apply no CORS to a socket. Other clients send no origin."""
        origin = socket.headers.get("origin", "").lower()
        is_own_page = origin.partition("://")[2] == socket.headers.get("host", "").lower()
        return not origin or is_own_page or bool(self._origins & {origin, "*"})

    async def _play(self, frames: "_Frames") -> None:
        outcome = "CANCELED"
        try:
            call = self._open(metadata=await frames.sign_in())
            with self._streams.tracking(call):
                await _exchange(frames, call)
            outcome = "OK"
            await frames.close()
        except WebSocketDisconnect:
            pass
        except Exception as error:
            refusal = refusal_for(error, self._service_name, "Play")
            refusal.reason = refusal.reason or Reason.TABLES_UNAVAILABLE.name
            outcome = code_of(refusal).name
            await frames.close_with(refusal)
        finally:
            metrics.CALLS.labels("Play", outcome).inc()
            log.debug("call relayed", method="Play", code=outcome)


class _Frames:
    """A socket that takes and gives serialized messages, whichever its subprotocol."""

    def __init__(self, socket: WebSocket, is_json: bool) -> None:
        self._socket = socket
        self._is_json = is_json
        self._last_sent = b""
        self.payer = current_payer.get()

    async def sign_in(self) -> Metadata:
        try:
            async with asyncio.timeout(SIGN_IN_SECONDS):
                first = await self._next()
        except TimeoutError:
            first = ""
        if not isinstance(first, str) or not first.lower().startswith("bearer "):
            raise Refused(
                Reason.TOKEN_MISSING,
                f'The first frame is the text "Bearer <token>", within {SIGN_IN_SECONDS} seconds.',
            )
        self.payer.present(first.strip())
        forwarded_for, peer = self._socket.headers.getlist("x-forwarded-for"), self._socket.client
        over_tls = self._socket.scope["scheme"] == "wss"
        return caller_metadata(first.strip(), forwarded_for, peer.host if peer else "", over_tls)

    async def receive(self) -> bytes:
        frame = await self._next()
        await self.payer.pace_frame(frame)
        if self._is_json:
            text = frame.encode() if isinstance(frame, str) else frame
            return await from_json(text, table_pb2.PlayRequest)
        if isinstance(frame, str):
            sentence = f"Frames are binary, unless the subprotocol is {JSON_SUBPROTOCOL}."
            raise Refused(Reason.MALFORMED_REQUEST, sentence)
        return frame

    async def send(self, response: bytes) -> None:
        self._last_sent = response
        if self._is_json:
            await self._socket.send_text(await to_json(response, table_pb2.PlayResponse))
        else:
            await self._socket.send_bytes(response)

    async def close(self) -> None:
        await self._socket.close()

    async def close_with(self, refusal: refusal_pb2.Refusal) -> None:
        response = table_pb2.PlayResponse(refusal=refusal).SerializeToString()
        if response != self._last_sent:  # A table that is stopping has sent it already.
            await self.send(response)
        await self._socket.close(REFUSED_CLOSE_CODE + refusal.code, refusal.reason)

    async def _next(self) -> str | bytes:
        message = await self._socket.receive()
        if message["type"] == "websocket.disconnect":
            raise WebSocketDisconnect
        frame: str | bytes = message["text"] if "text" in message else message["bytes"]
        return frame


async def _exchange(frames: _Frames, call: Any) -> None:
    """Each side is read only as fast as the other takes it, so the table sees a slow reader."""
    forwarding = asyncio.create_task(_forward_requests(frames, call))
    try:
        while (response := await call.read()) is not grpc.aio.EOF:
            await frames.payer.pace_streamed(response)
            await frames.send(response)
    except asyncio.CancelledError:
        if forwarding.done():
            forwarding.result()  # If the socket is what ended the call, this raises why.
        raise
    finally:
        if not forwarding.cancel():
            forwarding.exception()
        del forwarding  # It keeps its error, whose traceback keeps this frame: a reference cycle.


async def _forward_requests(frames: _Frames, call: Any) -> None:
    try:
        await call.wait_for_connection()
        await frames.payer.learn_from(call)
        while True:
            # A `call.write` that crosses the table's refusal replaces its reason with INTERNAL.
            await call._cython_call.send_serialized_message(await frames.receive())
    except (grpc.RpcError, grpc.aio.InternalError):
        return  # The call has ended, and its reader is told how.
    except Exception:
        call.cancel()
        raise


def _denial(status: int, text: str) -> Response:
    return PlainTextResponse(f"{text}\n", status)
