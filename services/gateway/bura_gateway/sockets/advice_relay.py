"""A browser's stream of advice, which outlives any one coach."""

import asyncio
import secrets
import time
from collections.abc import Awaitable, Callable
from typing import Any

import grpc

from bura.v1.coach_pb2 import StreamAdviceRequest, StreamAdviceResponse
from bura.v1.refusal_pb2 import Refusal
from bura_gateway.errors import refusal_for, status_name
from bura_gateway.metering import Payer
from bura_gateway.metrics import ADVICE_WAITS
from bura_gateway.sockets.coaches import Coaches
from bura_gateway.sockets.exchange import exchange
from bura_gateway.upstreams import Metadata
from bura_serving.calls.cancellation import is_being_cancelled
from bura_serving.calls.limits import check_request_id
from bura_serving.refusals import is_coach_away
from bura_serving.timing import Timing

_MOST_TRIED = 3
_STAY_SECONDS = 300
"""Then it connects anew, in case a proxy hides several coaches behind one address."""
_DETOUR_SECONDS = 10
"""With a coach that is not its first choice."""


class AdviceRelay:
    """It holds only the latest request, which it sends to another coach if one fails to answer."""

    def __init__(
        self,
        coaches: Coaches,
        payer: Payer,
        traceparent: str,
        send: Callable[[StreamAdviceResponse], Awaitable[None]],
    ) -> None:
        self._coaches = coaches
        self._payer = payer
        self._traceparent = traceparent
        self._send = send
        self._key = secrets.randbits(64)
        self._request = StreamAdviceRequest()
        self._is_unsent = asyncio.Event()
        self._wait: Timing | None = None
        """Set until the request has its answer."""
        self._tried: set[str] = set()
        self._call: Any = None
        self._coach = ""
        self._chosen_among = coaches.answering
        self._leave_at = 0.0

    def take(self, request: StreamAdviceRequest) -> None:
        check_request_id(request.request_id)
        self._end_wait("abandoned", Refusal(code=grpc.StatusCode.CANCELLED.value[0]))
        self._request, self._tried = request, set()
        if request.HasField("view"):
            ids = {"request_id": request.request_id, "account_id": self._payer.account_id}
            self._wait = Timing("advice", "advice", request.traceparent or self._traceparent, **ids)
            if self._wait.span:
                request.traceparent = self._wait.span.traceparent
        if self._call and self._is_due_to_move():
            self._call.cancel()
            self._call = None
        self._is_unsent.set()

    async def relay(self, metadata: Metadata) -> None:
        """Until it is cancelled, or a coach refuses the stream itself, as for its token."""
        while True:
            while not self._wait:
                self._is_unsent.clear()
                await self._is_unsent.wait()
            try:
                await self._ask_next_coach(metadata)
            except grpc.aio.AioRpcError as error:
                refusal = refusal_for(error, self._coaches.upstream.name, "StreamAdvice")
                if not is_coach_away(refusal.code, refusal.reason):
                    raise
                refusal.request_id = request_id = self._request.request_id
                await self._answer(StreamAdviceResponse(request_id=request_id, refusal=refusal))
            except asyncio.CancelledError:
                if is_being_cancelled():
                    raise

    def close(self) -> None:
        self._end_wait("abandoned", Refusal(code=grpc.StatusCode.CANCELLED.value[0]))

    async def _ask_next_coach(self, metadata: Metadata) -> None:
        first_choice = self._coaches.choose(self._key)
        self._coach = self._coaches.choose(self._key, self._tried) or first_choice or ""
        self._chosen_among = self._coaches.answering
        stay = _STAY_SECONDS if self._coach == first_choice else _DETOUR_SECONDS
        self._leave_at = time.monotonic() + stay
        call = self._call = self._coaches.open(self._coach, metadata)
        self._is_unsent.set()
        try:
            await exchange(call, self._next_request, self._take_response)
        finally:
            self._call = None
            call.cancel()
            del call  # It keeps its error, whose traceback keeps this frame.

    async def _next_request(self) -> bytes:
        await self._is_unsent.wait()
        self._is_unsent.clear()
        return self._request.SerializeToString()

    async def _take_response(self, data: bytes) -> None:
        await self._answer(StreamAdviceResponse.FromString(data))

    async def _answer(self, response: StreamAdviceResponse) -> None:
        if not self._wait or response.request_id != self._request.request_id:
            return None
        refusal = response.refusal
        if not is_coach_away(refusal.code, refusal.reason):
            self._end_wait("" if refusal.code else "answered", refusal)
            return await self._send(response)
        self._tried.add(self._coach)
        if len(self._tried) >= _MOST_TRIED or not self._coaches.choose(self._key, self._tried):
            self._end_wait("unavailable", refusal)
            return await self._send(response)
        if self._call:
            self._call.cancel()
        return None

    def _is_due_to_move(self) -> bool:
        if self._chosen_among is not self._coaches.answering:
            self._chosen_among = self._coaches.answering
            if self._coaches.choose(self._key) != self._coach:
                return True
        return time.monotonic() > self._leave_at

    def _end_wait(self, outcome: str, refusal: Refusal) -> None:
        if self._wait:
            seconds, self._wait = self._wait.end(status_name(refusal), refusal.reason), None
            if outcome:
                ADVICE_WAITS[outcome].observe(seconds)
