"""One WebSocket that carries several streams: a table's, the account's, and advice."""

import asyncio
from contextlib import closing, suppress
from contextvars import copy_context

from google.protobuf.message import DecodeError
from starlette.websockets import WebSocketDisconnect

from bura.v1.refusal_pb2 import Refusal
from bura.v1.socket_pb2 import SocketRequest, SocketResponse, StreamEnd
from bura_gateway import metrics
from bura_gateway.errors import refusal_for
from bura_gateway.metering import current_payer
from bura_gateway.outcomes import RelayedCall
from bura_gateway.sockets.frames import Frames
from bura_gateway.sockets.streams import KINDS, Services, Stream
from bura_gateway.upstreams import OpenStreams
from bura_serving.refusals import Reason, Refused, draining
from bura_serving.runtime.cpu import current_bill
from bura_serving.tracing.spans import TRACEPARENT

MOST_STREAMS = 8
IDLE_SECONDS = 10
"""A socket that has had no stream for this long is closed."""


class SharedSocket:
    def __init__(self, services: Services, streams: OpenStreams) -> None:
        self._services = services
        self._streams = streams

    async def converse(self, frames: Frames) -> None:
        try:
            async with asyncio.timeout(IDLE_SECONDS) as idle:
                with self._streams.interrupting(idle):
                    await _Conversation(self._services, frames, idle).read_all()
        except TimeoutError:
            if not self._streams.is_draining:
                return await frames.close()
            refusal = draining().as_message()
        except Refused as refused:
            refusal = refused.as_message()
        return await frames.close_with(refusal, SocketResponse(end=StreamEnd(refusal=refusal)))


class _Conversation:
    def __init__(self, services: Services, frames: Frames, idle: asyncio.Timeout) -> None:
        self._services = services
        self._frames = frames
        self._idle = idle
        self._open: dict[int, tuple[Stream, asyncio.Task[None], str]] = {}
        self._tasks: set[asyncio.Task[None]] = set()

    async def read_all(self) -> None:
        try:
            while True:
                await self._take(_parsed(await self._frames.receive()))
        finally:
            self._open.clear()
            for task in self._tasks:
                task.cancel()

    async def _take(self, request: SocketRequest) -> None:
        stream_id, kind = request.stream_id, request.WhichOneof("kind")
        if request.access_token and stream_id in self._open:
            raise Refused(Reason.MALFORMED_REQUEST, f"Stream {stream_id} is open already.")
        try:
            if request.access_token:
                self._start(request)
            elif stream_id in self._open:
                self._pass_on(request)
        except Refused as refused:
            self._drop(stream_id)
            await self._send_end(stream_id, refused.as_message())
        if kind == "end":
            self._drop(stream_id)

    def _start(self, opening: SocketRequest) -> None:
        if not (kind := KINDS.get(opening.WhichOneof("kind"))):
            sentence = "A stream opens with play, watch_account or advice."
            raise Refused(Reason.MALFORMED_REQUEST, sentence)
        if len(self._open) >= MOST_STREAMS:
            sentence = f"A socket carries at most {MOST_STREAMS} streams. End one."
            raise Refused(Reason.TOO_MANY_STREAMS, sentence, retry_after=1)
        payer, authorization = self._frames.payer.another(), f"Bearer {opening.access_token}"
        payer.present(authorization)
        opening.traceparent = opening.traceparent or self._frames.header(TRACEPARENT)
        stream = kind(self._services, self._frames, payer, opening)
        stream.take(opening)
        (context := copy_context()).run(current_payer.set, payer)
        context.run(current_bill.set, payer.bill)
        relaying = self._relay(stream, authorization, opening.traceparent)
        task = asyncio.create_task(relaying, context=context)
        self._tasks.add(task)
        task.add_done_callback(self._tasks.discard)
        self._open[stream.id] = stream, task, authorization
        self._close_when_idle()

    def _pass_on(self, request: SocketRequest) -> None:
        stream, _, authorization = self._open[request.stream_id]
        if stream.payer.account_id != self._frames.payer.account_id:
            self._frames.payer.present(authorization)  # Reading its frames is on its account too.
        if (kind := request.WhichOneof("kind")) == stream.kind:
            stream.take(request)
        elif kind != "end":
            sentence = f"Stream {stream.id} takes only {stream.kind} and end."
            raise Refused(Reason.MALFORMED_REQUEST, sentence)

    async def _relay(self, stream: Stream, authorization: str, traceparent: str) -> None:
        refusal = None
        with closing(RelayedCall(stream.method)) as relayed, metrics.STREAMS.track_inprogress():
            try:
                metadata = self._frames.metadata(authorization, traceparent)
                await stream.relay(metadata)
            except (WebSocketDisconnect, OSError):
                return
            except Exception as error:
                refusal = refusal_for(error, stream.service_name, stream.method)
            relayed.note_end(refusal)
        if self._open.pop(stream.id, None):
            self._close_when_idle()
            with suppress(WebSocketDisconnect, OSError):
                await self._send_end(stream.id, refusal)

    def _drop(self, stream_id: int) -> None:
        if dropped := self._open.pop(stream_id, None):
            dropped[1].cancel()
            self._close_when_idle()

    def _close_when_idle(self) -> None:
        now = asyncio.get_running_loop().time()
        if not self._idle.expired() and self._idle.when() != 0:  # A drain sets it to 0.
            self._idle.reschedule(None if self._open else now + IDLE_SECONDS)

    async def _send_end(self, stream_id: int, refusal: Refusal | None) -> None:
        end = SocketResponse(stream_id=stream_id, end=StreamEnd(refusal=refusal))
        await self._frames.send(end.SerializeToString())


def _parsed(data: bytes) -> SocketRequest:
    with suppress(DecodeError):
        if (request := SocketRequest.FromString(data)).stream_id:
            return request
    sentence = "Each frame is a bura.v1.SocketRequest, with a stream id."
    raise Refused(Reason.MALFORMED_REQUEST, sentence)
