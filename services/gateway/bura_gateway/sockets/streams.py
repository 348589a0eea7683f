"""The kinds of stream that a shared socket carries."""

import asyncio
from abc import ABC, abstractmethod
from contextlib import closing
from typing import Any, ClassVar, NamedTuple

from bura.v1.coach_pb2 import StreamAdviceResponse
from bura.v1.socket_pb2 import SocketRequest, SocketResponse
from bura_gateway.metering import Payer
from bura_gateway.sockets.advice_relay import AdviceRelay
from bura_gateway.sockets.coaches import Coaches
from bura_gateway.sockets.exchange import Receive, Send, exchange
from bura_gateway.sockets.frames import Frames
from bura_gateway.sockets.move_timings import MoveTimings
from bura_gateway.sockets.play_socket import PLAY_PATH
from bura_gateway.upstreams import Metadata, Upstream
from bura_serving.calls.limits import TRANSPORT_MESSAGE_BYTES
from bura_serving.refusals import Reason, Refused

MOST_UNSENT = 64


class Services(NamedTuple):
    tables: Upstream
    matchmaker: Upstream
    coaches: Coaches


class Stream(ABC):
    method: ClassVar[str]
    service_name: ClassVar[str]

    def __init__(
        self, services: Services, frames: Frames, payer: Payer, opening: SocketRequest
    ) -> None:
        self.id = opening.stream_id
        self.kind = opening.WhichOneof("kind")
        self.payer = payer
        self._services = services
        self._frames = frames

    @abstractmethod
    def take(self, request: SocketRequest) -> None:
        """It never waits, or one slow service would hold up the socket's other streams."""

    @abstractmethod
    async def relay(self, metadata: Metadata) -> None:
        """Returns when the stream ends with OK."""


class PlayStream(Stream):
    method, service_name = "Play", "table service"

    def __init__(
        self, services: Services, frames: Frames, payer: Payer, opening: SocketRequest
    ) -> None:
        super().__init__(services, frames, payer, opening)
        self._moves = MoveTimings(payer, opening.traceparent)
        self._unsent: asyncio.Queue[bytes] = asyncio.Queue(MOST_UNSENT)
        self._unsent_bytes = 0

    def take(self, request: SocketRequest) -> None:
        self._moves.note_request(request.play)
        self._unsent_bytes += len(data := request.play.SerializeToString())
        if self._unsent.full() or self._unsent_bytes > TRANSPORT_MESSAGE_BYTES:
            sentence = "Slow down: the table has yet to read this stream's earlier messages."
            raise Refused(Reason.TOO_MANY_CALLS, sentence, retry_after=1)
        self._unsent.put_nowait(data)

    async def relay(self, metadata: Metadata) -> None:
        channel: Any = self._services.tables.channel
        with closing(self._moves):
            call = channel.stream_stream(PLAY_PATH)(metadata=metadata)
            await _until_ended(call, self._next_request, self._send)

    async def _next_request(self) -> bytes:
        data = await self._unsent.get()
        self._unsent_bytes -= len(data)
        return data

    async def _send(self, data: bytes) -> None:
        response = SocketResponse(stream_id=self.id)
        response.play.MergeFromString(data)
        await self._frames.send(response.SerializeToString())
        if self._moves:
            self._moves.note_response(response.play)


class AccountStream(Stream):
    method, service_name = "WatchAccount", "matchmaker"
    _request: bytes | None = None

    def take(self, request: SocketRequest) -> None:
        if self._request is not None:
            raise Refused(Reason.MALFORMED_REQUEST, "WatchAccount takes only one request.")
        self._request = request.watch_account.SerializeToString()

    async def relay(self, metadata: Metadata) -> None:
        channel: Any = self._services.matchmaker.channel
        watch = channel.unary_stream("/bura.v1.LobbyService/WatchAccount")
        await _until_ended(watch(self._request, metadata=metadata), None, self._send)

    async def _send(self, data: bytes) -> None:
        response = SocketResponse(stream_id=self.id)
        response.watch_account.MergeFromString(data)
        await self._frames.send(response.SerializeToString())


class AdviceStream(Stream):
    method, service_name = "StreamAdvice", "coach"

    def __init__(
        self, services: Services, frames: Frames, payer: Payer, opening: SocketRequest
    ) -> None:
        super().__init__(services, frames, payer, opening)
        stream_id = self.id

        async def send(advice: StreamAdviceResponse) -> None:
            await frames.send(
                SocketResponse(stream_id=stream_id, advice=advice).SerializeToString()
            )

        self._relay = AdviceRelay(services.coaches, payer, opening.traceparent, send)

    def take(self, request: SocketRequest) -> None:
        self._relay.take(request.advice)

    async def relay(self, metadata: Metadata) -> None:
        with closing(self._relay):
            await self._relay.relay(metadata)


KINDS: dict[str | None, type[Stream]] = {
    "play": PlayStream,
    "watch_account": AccountStream,
    "advice": AdviceStream,
}


async def _until_ended(call: Any, receive: Receive | None, send: Send) -> None:
    try:
        await exchange(call, receive, send)
    finally:
        call.cancel()
        del call  # It keeps its error, whose traceback keeps this frame.
