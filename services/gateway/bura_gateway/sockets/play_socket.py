"""One `Play` stream on a WebSocket of its own."""

import asyncio
from contextlib import closing, suppress
from typing import Any

from google.protobuf.message import DecodeError
from starlette.websockets import WebSocketDisconnect

from bura.v1 import table_pb2
from bura_gateway.errors import refusal_for
from bura_gateway.outcomes import RelayedCall
from bura_gateway.sockets.exchange import exchange
from bura_gateway.sockets.frames import Frames
from bura_gateway.sockets.move_timings import MoveTimings
from bura_gateway.upstreams import OpenStreams, Upstream
from bura_serving.calls.limits import SMALL_MESSAGE_BYTES
from bura_serving.refusals import Reason, Refused
from bura_serving.tracing.spans import TRACEPARENT

PLAY_PATH = "/bura.v1.TableService/Play"
SIGN_IN_SECONDS = 10


class PlaySocket:
    def __init__(self, tables: Upstream, streams: OpenStreams) -> None:
        channel: Any = tables.channel
        self._open = channel.stream_stream(PLAY_PATH)
        self._service_name = tables.name
        self._streams = streams

    async def converse(self, frames: Frames) -> None:
        with closing(RelayedCall("Play")) as relayed:
            try:
                await self._play(frames)
            except WebSocketDisconnect:
                pass
            except Exception as error:
                refusal = refusal_for(error, self._service_name, "Play")
                refusal.reason = refusal.reason or Reason.TABLES_UNAVAILABLE.name
                relayed.note_end(refusal)
                await frames.close_with(refusal, table_pb2.PlayResponse(refusal=refusal))
            else:
                relayed.note_end()
                await frames.close()

    async def _play(self, frames: Frames) -> None:
        traceparent = frames.header(TRACEPARENT)
        call = self._open(metadata=frames.metadata(await _authorization(frames), traceparent))
        moves = MoveTimings(frames.payer, traceparent)

        async def receive() -> bytes:
            if len(data := await frames.receive()) <= SMALL_MESSAGE_BYTES:
                with suppress(DecodeError):  # The table says what is wrong with any other frame.
                    moves.note_request(request := table_pb2.PlayRequest.FromString(data))
                    return request.SerializeToString()
            return data

        async def send(response: bytes) -> None:
            await frames.send(response)
            if moves:
                moves.note_response(table_pb2.PlayResponse.FromString(response))

        with self._streams.tracking(call), closing(moves):
            await exchange(call, receive, send)


async def _authorization(frames: Frames) -> str:
    try:
        async with asyncio.timeout(SIGN_IN_SECONDS):
            first = await frames.next_frame()
    except TimeoutError:
        first = ""
    if not isinstance(first, str) or not first.lower().startswith("bearer "):
        raise Refused(
            Reason.TOKEN_MISSING,
            f'The first frame is the text "Bearer <token>", within {SIGN_IN_SECONDS} seconds.',
        )
    frames.payer.present(first.strip())
    return first.strip()
