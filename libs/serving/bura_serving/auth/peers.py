"""Authenticated gRPC channels to other services."""

import time
from collections.abc import Callable
from typing import Any, TypeVar, cast

import grpc

from bura_serving.auth.tokens import Identity, Role, Tokens
from bura_serving.refusals import Reason, Refused
from bura_serving.runtime.cpu import Bill, current_bill
from bura_serving.tracing.spans import trace_metadata

Request = TypeVar("Request")
Response = TypeVar("Response")

CPU_HEADER = "bura-cpu"
"""A service sends it to learn what its call cost another, and the answer's trailers say."""
_TOKEN_SECONDS = 600


class Peer:
    """A channel to a service, and the service token that authenticates calls on it."""

    def __init__(self, channel: grpc.aio.Channel, tokens: Tokens, own_name: str) -> None:
        self.channel = cast(grpc.aio.Channel, _BillingChannel(channel))
        self._tokens = tokens
        self._identity = Identity(Role.SERVICE, own_name)
        self._token = ""
        self._renew_at = 0.0

    @property
    def metadata(self) -> tuple[tuple[str, str]]:
        if time.time() >= self._renew_at:
            self._token = self._tokens.issue(self._identity, _TOKEN_SECONDS)
            self._renew_at = time.time() + _TOKEN_SECONDS / 2
        return (("authorization", f"Bearer {self._token}"),)

    async def call(
        self,
        method: grpc.aio.UnaryUnaryMultiCallable[Request, Response],
        request: Request,
        timeout: float,
        away: Callable[[], Refused],
        *passed_on: Reason,
    ) -> Response:
        """Raises the service's own refusal if its reason is to be `passed_on`, and else `away`."""
        try:
            return await method(request, metadata=self.metadata, timeout=timeout)
        except grpc.RpcError as error:
            raise Refused.passed_on(error, away(), *passed_on) from None

    async def close(self) -> None:
        await self.channel.close()


class _BillingChannel:
    """Puts a unary call in the trace, and on the bill, of the call that made it."""

    def __init__(self, channel: grpc.aio.Channel) -> None:
        self._channel = channel

    def __getattr__(self, name: str) -> Any:
        return getattr(self._channel, name)

    def unary_unary(self, *naming: Any, **coding: Any) -> Callable[..., Any]:
        send = self._channel.unary_unary(*naming, **coding)

        def call(request: Any, metadata: Any = (), **options: Any) -> Any:
            metadata = (*metadata, *trace_metadata())
            if (bill := current_bill.get()) is None:
                return send(request, metadata=metadata, **options)
            return _answer(send(request, metadata=(*metadata, (CPU_HEADER, "?")), **options), bill)

        return call


async def _answer(call: Any, bill: Bill) -> Any:
    try:
        response = await call
    except grpc.aio.AioRpcError as error:
        bill.add(_seconds_in(error.trailing_metadata()))
        raise
    else:
        bill.add(_seconds_in(await call.trailing_metadata()))
        return response
    finally:
        del call  # It keeps its error, whose traceback keeps this frame: a reference cycle.


def _seconds_in(trailers: Any) -> float:
    return sum(float(value) for key, value in trailers or () if key == CPU_HEADER)
