"""The Python client over the gateway, calling as a browser does."""

import asyncio
import base64
import json
import struct
from contextlib import asynccontextmanager, contextmanager
from itertools import cycle

import grpc
import httpx

from bura.v1 import refusal_pb2, table_pb2, table_pb2_grpc
from bura_client import Client
from bura_client.link import Link, Route
from bura_loadtest.gateway.shared_socket import SharedSocket

_END_OF_STREAM = 2
_FRAME = struct.Struct(">BI")


@asynccontextmanager
async def connect_as_browser(gateways, patience, has_socket):
    async with httpx.AsyncClient(timeout=None, verify=False, trust_env=False) as http:
        channel = ConnectChannel(http, gateways, has_socket)
        client = Client(Link([Route("the gateway", channel)] * 4, patience))
        try:
            yield client
        finally:
            await client.close()


class ConnectChannel:
    """What generated stubs need of a gRPC channel. Each call goes to the next gateway."""

    def __init__(self, http, gateways, has_socket):
        self._http = http
        self._has_socket = has_socket
        self._gateways = cycle(gateways)

    def unary_unary(self, path, request_serializer, response_deserializer, **_):
        async def call(request, metadata=(), timeout=None):
            headers = {**dict(metadata), "content-type": "application/proto"}
            with _as_grpc_errors():
                async with asyncio.timeout(timeout):
                    response = await self._http.post(
                        self._url(path), content=request_serializer(request), headers=headers
                    )
            if not response.is_success:
                raise _error_in(response)
            return response_deserializer(response.content)

        return call

    def unary_stream(self, path, request_serializer, response_deserializer, **_):
        def call(request, metadata=()):
            stream = _Stream()
            frames = self._frames(path, request_serializer(request), metadata)
            stream.start(stream.pass_on(frames, response_deserializer))
            return stream

        return call

    def stream_stream(self, path, **_):
        """Its players ask for advice by a call, so `Play` is the only such stream."""
        if self._has_socket:
            return self._socket
        return lambda metadata: _Play(table_pb2_grpc.TableServiceStub(self), metadata)

    def _socket(self, metadata):
        socket = SharedSocket(f"http://{next(self._gateways).address}", "")
        stream = socket.open("play", dict(metadata)["authorization"].removeprefix("Bearer "))
        stream._reader.add_done_callback(lambda _: socket.running.cancel())
        return stream

    def _url(self, path):
        return f"http://{next(self._gateways).address}/api{path}"

    async def _frames(self, path, message, metadata):
        headers = {**dict(metadata), "content-type": "application/connect+proto"}
        headers["connect-accept-encoding"] = "identity"
        body, unread = _FRAME.pack(0, len(message)) + message, b""
        with _as_grpc_errors():
            async with self._http.stream(
                "POST", self._url(path), content=body, headers=headers
            ) as response:
                if not response.is_success:
                    await response.aread()
                    raise _error_in(response)
                async for chunk in response.aiter_bytes():
                    unread += chunk
                    while len(unread) >= (end := _FRAME.size + int.from_bytes(unread[1:5])):
                        flags, data, unread = unread[0], unread[_FRAME.size : end], unread[end:]
                        if not flags & _END_OF_STREAM:
                            yield data
                        elif error := json.loads(data).get("error"):
                            raise _error_from(error)
                        else:
                            return
            raise httpx.ReadError("the stream had no last frame")


class _Stream:
    def __init__(self):
        self._unread = asyncio.Queue()
        self._tasks = set()

    def start(self, work):
        def finished(task):
            self._tasks.discard(task)
            if not task.cancelled() and task.exception():
                self._unread.put_nowait(task.exception())

        self._tasks.add(task := asyncio.create_task(work))
        task.add_done_callback(finished)

    async def pass_on(self, frames, decode):
        async for frame in frames:
            self._unread.put_nowait(decode(frame))
        self._unread.put_nowait(grpc.aio.EOF)

    async def read(self):
        if isinstance(message := await self._unread.get(), Exception):
            raise message
        return message

    def cancel(self):
        for task in self._tasks:
            task.cancel()
        self._unread.put_nowait(_error(grpc.StatusCode.CANCELLED, "cancelled"))


class _Play(_Stream):
    def __init__(self, stub, metadata):
        super().__init__()
        self._stub, self._metadata = stub, metadata

    async def write(self, request):
        is_move = request.HasField("move")
        self.start(self._move(request.move) if is_move else self._watch(request.subscribe))

    async def done_writing(self):
        """Nothing waits for it."""

    async def _watch(self, subscription):
        request = table_pb2.WatchTableRequest(subscription=subscription)
        stream = self._stub.WatchTable(request, self._metadata)
        try:
            while (response := await stream.read()) is not grpc.aio.EOF:
                self._unread.put_nowait(table_pb2.PlayResponse(update=response.update))
            self._unread.put_nowait(grpc.aio.EOF)
        finally:
            stream.cancel()

    async def _move(self, request):
        """A failure leaves the watch open, as it does in a browser."""
        try:
            answer = table_pb2.PlayResponse(
                accepted=await self._stub.MakeMove(request, self._metadata)
            )
        except grpc.aio.AioRpcError as error:
            refusal = refusal_pb2.Refusal(code=error.code().value[0], request_id=request.request_id)
            refusal.MergeFromString(error.trailing_metadata().get("bura-refusal-bin") or b"")
            answer = table_pb2.PlayResponse(refusal=refusal)
        self._unread.put_nowait(answer)


@contextmanager
def _as_grpc_errors():
    try:
        yield
    except (httpx.TransportError, TimeoutError) as error:
        raise _error(grpc.StatusCode.UNAVAILABLE, repr(error)) from None


def _error_in(response):
    if response.status_code == httpx.codes.SERVICE_UNAVAILABLE and not response.text.startswith(
        "{"
    ):
        return _error(grpc.StatusCode.UNAVAILABLE, response.text)
    return _error_from(response.json())


def _error_from(body):
    trailers = [
        ("bura-refusal-bin", base64.b64decode(detail["value"] + "==="))
        for detail in body.get("details", ())
        if detail["type"] == refusal_pb2.Refusal.DESCRIPTOR.full_name
    ]
    code = grpc.StatusCode[body["code"].upper().replace("CANCELED", "CANCELLED")]
    return _error(code, body.get("message"), trailers)


def _error(code, message, trailers=()):
    return grpc.aio.AioRpcError(code, grpc.aio.Metadata(), grpc.aio.Metadata(*trailers), message)
