"""Sending a request by gRPC, or through the gateway as JSON. Neither retries, and an answer is
parsed only if it is read, so that the caller spends little CPU."""

import asyncio
import json
import struct
from collections.abc import AsyncGenerator, AsyncIterator, Awaitable, Callable
from contextlib import aclosing, asynccontextmanager, suppress
from functools import cached_property
from typing import Any, Protocol

import grpc
import pyqwest
from google.protobuf import json_format
from google.protobuf.message_factory import GetMessageClass
from websockets.asyncio.client import connect
from websockets.exceptions import ConnectionClosed, ConnectionClosedOK
from websockets.typing import Subprotocol

from benchmarks.worst_cpu.rpcs import Request
from benchmarks.worst_cpu.stack import Stack
from bura_client.errors import from_rpc_error

Pace = Callable[[Request], Awaitable[None]]
"""Awaited before each call, and before each move on a stream."""

_ENVELOPE = struct.Struct(">BI")
_END_OF_STREAM = 2


class Refusal(Exception):
    pass


class Answer:
    def __init__(self, request: Request, data: bytes, is_json: bool) -> None:
        self._kind: Any = GetMessageClass(request.method.output_type)
        self._data = data
        self._is_json = is_json

    @cached_property
    def message(self) -> Any:
        if self._is_json:
            return json_format.Parse(self._data, self._kind(), ignore_unknown_fields=True)
        return self._kind.FromString(self._data)


class Send(Protocol):
    async def __call__(self, request: Request, /) -> Answer:
        """Returns the last answer, or raises `Refusal`."""


async def _at_once(request: Request) -> None:
    pass


class Transport:
    """`address` is what the services count calls with no token against."""

    is_json = False

    def __init__(self, stack: Stack, address: str, pace: Pace = _at_once) -> None:
        self._stack = stack
        self._address = address
        self._pace = pace

    async def __call__(self, request: Request, /) -> Answer:
        await self._pace(request)
        if request.moves:
            return await self._play(request)
        answer = Answer(request, b"{}" if self.is_json else b"", self.is_json)
        async with aclosing(self.answers(request)) as answers:
            async for data in answers:
                if request.is_last(answer := Answer(request, data, self.is_json)):
                    break
        return answer

    def answers(self, request: Request) -> AsyncGenerator[bytes, None]:
        raise NotImplementedError

    def _duplex(self, request: Request) -> Any:
        """A context that subscribes, and gives the stream's `write` and `read`."""
        raise NotImplementedError

    def _headers(self, request: Request) -> dict[str, str]:
        token = {"authorization": f"Bearer {request.token}"} if request.token else {}
        return {"x-forwarded-for": self._address, **token}

    async def _play(self, request: Request) -> Answer:
        async with self._duplex(request) as (write, read):
            for move in request.moves:
                await self._pace(move)
                await write(move)
                answer = Answer(request, await read(), self.is_json)
                while not answer.message.WhichOneof("outcome"):
                    answer = Answer(request, await read(), self.is_json)
        if answer.message.HasField("refusal"):
            raise Refusal(answer.message.refusal.reason)
        return answer


class Grpc(Transport):
    async def answers(self, request: Request) -> AsyncGenerator[bytes, None]:
        method = self._stack.channel_for(request.method).unary_stream(request.path)
        call = method(request.binary, metadata=tuple(self._headers(request).items()))
        try:
            while data := await self._read(call):
                yield data[0]
        finally:
            call.cancel()

    @asynccontextmanager
    async def _duplex(self, request: Request) -> AsyncIterator[Any]:
        method = self._stack.channel_for(request.method).stream_stream(request.path)
        call = method(metadata=tuple(self._headers(request).items()))

        async def write(message: Request) -> None:
            with suppress(grpc.RpcError, asyncio.InvalidStateError, grpc.aio.InternalError):
                await call.write(message.binary)  # If it fails, reading says why.

        async def read() -> bytes:
            if data := await self._read(call):
                return data[0]
            raise Refusal("the stream ended")

        try:
            await write(request)
            yield write, read
        finally:
            call.cancel()

    @staticmethod
    async def _read(call: Any) -> list[bytes]:
        """Empty at the end. A message may itself be empty."""
        try:
            return [] if (data := await call.read()) is grpc.aio.EOF else [data]
        except grpc.aio.AioRpcError as error:
            raise Refusal(from_rpc_error(error, "").reason) from None


class Json(Transport):
    """By Connect, and `Play` on the WebSocket."""

    is_json = True

    async def answers(self, request: Request) -> AsyncGenerator[bytes, None]:
        if request.method.client_streaming:
            async with self._duplex(request) as (_, read):
                with suppress(ConnectionClosedOK):
                    while True:
                        yield await read()
            return
        try:
            if request.method.server_streaming:
                async with aclosing(self._stream(request)) as answers:
                    async for data in answers:
                        yield data
            else:
                yield await self.post(request, request.json)
        except (pyqwest.ReadError, pyqwest.WriteError, ConnectionError):
            raise Refusal("the connection was closed") from None

    async def post(self, request: Request, body: bytes, **more: str) -> bytes:
        headers = self._headers(request) | {"content-type": "application/json"} | more
        response = await self._stack.http.post(self._url(request), headers, body)
        if response.status != 200:
            raise _refusal_in(response.json())
        return response.content

    async def _stream(self, request: Request) -> AsyncGenerator[bytes, None]:
        headers = self._headers(request) | {"content-type": "application/connect+json"}
        body, unread = _ENVELOPE.pack(0, len(request.json)) + request.json, b""
        async with self._stack.http.stream("POST", self._url(request), headers, body) as response:
            if response.status != 200:
                raise Refusal(f"HTTP {response.status}")
            async for chunk in response.content:
                unread += chunk
                while len(unread) >= _ENVELOPE.size:
                    flags, length = _ENVELOPE.unpack_from(unread)
                    if len(unread) < (end := _ENVELOPE.size + length):
                        break
                    data, unread = unread[_ENVELOPE.size : end], unread[end:]
                    if not flags & _END_OF_STREAM:
                        yield data
                    elif error := json.loads(data).get("error"):
                        raise _refusal_in(error)

    @asynccontextmanager
    async def _duplex(self, request: Request) -> AsyncIterator[Any]:
        socket = await connect(
            f"ws://{self._stack.gateway}/api/play",
            subprotocols=[Subprotocol("bura.v1.json")],
            additional_headers={"x-forwarded-for": self._address},
            open_timeout=None,
            ping_interval=None,
            proxy=None,
        )
        try:
            await socket.send(f"Bearer {request.token}")
            await socket.send(request.json, text=True)
            yield (lambda move: socket.send(move.json, text=True)), (lambda: socket.recv(False))
        except ConnectionClosed as closed:
            raise Refusal((closed.rcvd and closed.rcvd.reason) or "the socket closed") from None
        finally:
            socket.transport.abort()

    def _url(self, request: Request) -> str:
        return f"http://{self._stack.gateway}/api{request.path}"


def _refusal_in(error: Any) -> Refusal:
    reasons = [detail.get("debug", {}).get("reason") for detail in error.get("details", ())]
    return Refusal(next(filter(None, reasons), error["code"]))
