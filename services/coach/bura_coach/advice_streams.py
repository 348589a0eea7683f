"""Serving streams of advice, on which a newer request cancels the last."""

import asyncio
from collections.abc import AsyncGenerator, AsyncIterator, Awaitable, Callable

import structlog

from bura.v1 import coach_pb2 as api
from bura.v1.game_pb2 import View
from bura_serving.calls.limits import MAX_REQUEST_ID_LENGTH, check_request_id
from bura_serving.calls.rpc import Call, Received
from bura_serving.refusals import Refused, draining, internal_error
from bura_serving.timing import Timing
from bura_serving.tracing.spans import TRACEPARENT

log = structlog.get_logger()

Requests = AsyncIterator[Received[api.StreamAdviceRequest]]
Advise = Callable[[View, Call], Awaitable[api.Advice]]


class AdviceStreams:
    def __init__(self, advise: Advise) -> None:
        self._advise = advise
        self._open: set[_Stream] = set()
        self._is_draining = False

    def drain(self) -> None:
        """Each stream ends once it has given the advice in hand."""
        self._is_draining = True
        for stream in self._open:
            stream.end(draining())

    async def serve(
        self, requests: Requests, call: Call
    ) -> AsyncGenerator[api.StreamAdviceResponse, None]:
        if self._is_draining:
            raise draining()
        self._open.add(stream := _Stream(self._advise, requests, call))
        try:
            while response := await stream.next_response():
                yield response
        finally:
            self._open.remove(stream)
            stream.close()


class _Stream:
    def __init__(self, advise: Advise, requests: Requests, call: Call) -> None:
        self._advise = advise
        self._call = call
        self._traceparent = call.header(TRACEPARENT)
        self._answering: asyncio.Task[api.StreamAdviceResponse] | None = None
        self._changed = asyncio.Event()
        self._is_ending = False
        self._refusal: Refused | None = None
        # grpc.aio leaks the memory of a read that is cancelled, so this ends with its call.
        self._reading = asyncio.create_task(self._read(requests))

    async def next_response(self) -> api.StreamAdviceResponse | None:
        while self._answering or not self._is_ending:
            if (answering := self._answering) and answering.done():
                self._answering = None
                return answering.result()
            self._changed.clear()
            await self._changed.wait()
        if self._refusal:
            raise self._refusal.copy()
        return None

    def end(self, refusal: Refused | None = None) -> None:
        self._is_ending, self._refusal = True, self._refusal or refusal
        self._changed.set()

    def close(self) -> None:
        self.end()
        self._cancel_last()

    async def _read(self, requests: Requests) -> None:
        try:
            async for request, refusal in requests:
                self._cancel_last()
                if self._is_ending:
                    return
                if refusal or request.HasField("view"):
                    self._answering = asyncio.create_task(self._answer(request, refusal))
        except Refused as refused:
            self.end(refused.copy())
        finally:
            self.end()

    def _cancel_last(self) -> None:
        if self._answering:
            self._answering.cancel()
        self._answering = None

    async def _answer(
        self, request: api.StreamAdviceRequest, refusal: Refused | None
    ) -> api.StreamAdviceResponse:
        request_id = request.request_id[:MAX_REQUEST_ID_LENGTH]
        traceparent = request.traceparent or self._traceparent
        timing = Timing("advice", "advice", traceparent, request_id=request_id).make_current()
        try:
            if refusal:
                raise refusal.copy()
            check_request_id(request.request_id)
            advice = await self._advise(request.view, self._call)
            timing.end()
            return api.StreamAdviceResponse(request_id=request_id, advice=advice)
        except Exception as error:
            if not isinstance(error, Refused):
                log.exception("advice failed", request_id=request_id)
            refused = error.copy() if isinstance(error, Refused) else internal_error()
            timing.end(refused.reason.code.name, refused.reason.name)
            return api.StreamAdviceResponse(
                request_id=request_id, refusal=refused.as_message(request_id)
            )
        finally:
            timing.end("CANCELLED")
            self._changed.set()
