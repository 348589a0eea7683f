"""Advice on one view after another, by one stream."""

import asyncio
import time
from contextlib import suppress
from itertools import count
from typing import Any, Self

import grpc

from bura.v1 import coach_pb2, coach_pb2_grpc, game_pb2
from bura_client.errors import BuraError, coach_unavailable, from_refusal, unreachable
from bura_client.link import COACH_PATIENCE_SECONDS, Link


class Advisor:
    """Cheaper than `Client.advise` for one who asks about every view. Close it when done."""

    def __init__(self, link: Link, stream_seconds: float) -> None:
        self._link = link
        self._stream_seconds = stream_seconds
        self._stream: _Stream | None = None
        self._numbers = count(1)
        self._latest = 0

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *_: object) -> None:
        self.close()

    async def advise(self, view: game_pb2.View, *, timeout: float = 3) -> coach_pb2.Advice:
        """As `Client.advise`. A call that a newer one overtakes fails with `VIEW_OVERTAKEN`."""
        number = self._latest = next(self._numbers)
        backoff = self._link.backoff(COACH_PATIENCE_SECONDS)
        with coach_unavailable():
            while number == self._latest:
                try:
                    return await self._open_stream().ask(str(number), view, timeout)
                except BuraError as error:
                    if error.is_passing and number == self._latest:
                        self.close()  # The next stream may well reach another coach.
                    await self._link.recover_from(error, backoff)
        raise _overtaken()

    def close(self) -> None:
        if self._stream:
            self._stream.close()

    def _open_stream(self) -> "_Stream":
        if not self._stream or not self._stream.is_usable:
            self.close()
            self._stream = _Stream(self._link, time.monotonic() + self._stream_seconds)
        return self._stream


class _Stream:
    def __init__(self, link: Link, renew_at: float) -> None:
        self._link = link
        self._renew_at = renew_at
        stub = link.coach.stub(coach_pb2_grpc.CoachServiceStub)
        self._call: Any = stub.StreamAdvice(metadata=link.metadata)
        self._request = coach_pb2.StreamAdviceRequest()
        self._answer: asyncio.Future[coach_pb2.Advice] | None = None
        self._is_unsent = asyncio.Event()
        self._reader = asyncio.create_task(self._read())
        self._writer = asyncio.create_task(self._write())

    @property
    def is_usable(self) -> bool:
        return not self._reader.done() and time.monotonic() < self._renew_at

    async def ask(self, request_id: str, view: game_pb2.View, timeout: float) -> coach_pb2.Advice:
        self._fail(_overtaken())
        answer = self._answer = asyncio.Future[coach_pb2.Advice]()
        self._send(coach_pb2.StreamAdviceRequest(request_id=request_id, view=view))
        try:
            return await asyncio.wait_for(answer, timeout)
        except TimeoutError:
            raise unreachable("The coach did not answer in time.") from None
        finally:
            if answer.cancelled() and answer is self._answer:
                self._send(coach_pb2.StreamAdviceRequest())

    def close(self) -> None:
        self._renew_at = 0
        self._fail(_overtaken())
        self._call.cancel()

    def _send(self, request: coach_pb2.StreamAdviceRequest) -> None:
        self._request = request
        self._is_unsent.set()

    async def _write(self) -> None:
        """A task of its own writes, since cancelling a write would cancel the whole stream."""
        with suppress(grpc.RpcError, grpc.aio.InternalError, asyncio.InvalidStateError):
            while await self._is_unsent.wait():
                self._is_unsent.clear()
                await self._call.write(self._request)

    async def _read(self) -> None:
        try:
            while response := await self._link.read(self._link.coach, self._call, None):
                if response.request_id != self._request.request_id:
                    continue
                if response.HasField("refusal"):
                    self._fail(from_refusal(response.refusal))
                elif self._answer and not self._answer.done():
                    self._answer.set_result(response.advice)
            raise unreachable("The coach's stream ended too soon.")
        except BuraError as error:
            self._fail(error)
        finally:
            self._writer.cancel()

    def _fail(self, error: BuraError) -> None:
        if self._answer and not self._answer.done():
            self._answer.set_exception(error)


def _overtaken() -> BuraError:
    sentence = "A newer view has taken this one's place."
    return BuraError("VIEW_OVERTAKEN", sentence, grpc.StatusCode.CANCELLED)
