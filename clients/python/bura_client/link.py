"""The channels to the services, and the token that goes with each call."""

import asyncio
import json
import math
from collections.abc import AsyncGenerator, AsyncIterator, Callable
from contextlib import suppress
from typing import Any, TypeVar

import grpc

from bura.v1 import account_pb2, account_pb2_grpc
from bura_client.backoff import Backoff
from bura_client.errors import BuraError, from_rpc_error, unreachable

Request = TypeVar("Request")
Response = TypeVar("Response")
Stub = TypeVar("Stub")
Method = grpc.aio.UnaryUnaryMultiCallable

CALL_SECONDS = 5.0
COACH_PATIENCE_SECONDS = 0.3
SILENCE_SECONDS = 14.0
"""Streams carry a heartbeat, so one that is silent for this long is dead."""

_FIRST_CONTACT_SECONDS = 1.5
_DOWNLOAD_SECONDS = 60
_REFRESH_RETRY_SECONDS = 10
_CHANNEL_OPTIONS = (
    ("grpc.lb_policy_name", "round_robin"),
    ("grpc.initial_reconnect_backoff_ms", 100),
    ("grpc.max_reconnect_backoff_ms", 1500),
    ("grpc.keepalive_time_ms", 7000),
    ("grpc.http2.ping_timeout_ms", 7000),
    ("grpc.http2.max_pings_without_data", 0),
)


class Route:
    def __init__(
        self, address: str, channel: grpc.aio.Channel, is_duplex: bool = True, service: str = ""
    ) -> None:
        self.address = address
        self.channel = channel
        self.is_duplex = is_duplex
        """Whether it can carry `Play`. If not, a table uses `WatchTable` and `MakeMove`."""
        self._service = service
        self._stubs: dict[object, Any] = {}

    def stub(self, kind: Callable[[grpc.aio.Channel], Stub]) -> Stub:
        """Cached, since stubs would otherwise take most of the memory of many clients."""
        if kind not in self._stubs:
            self._stubs[kind] = kind(self.channel)
        stub: Stub = self._stubs[kind]
        return stub

    def failure(self, error: grpc.aio.AioRpcError) -> BuraError:
        if error.code() is grpc.StatusCode.UNIMPLEMENTED and (service := self._service):
            sentence = (
                f"{self.address} does not serve that call. If the {service} service has an address "
                f"of its own, give it as {service}_server (--{service}-server)."
            )
            return BuraError(error.code().name, sentence, error.code())
        return from_rpc_error(error, self.address)


def routes_to(
    addresses: dict[str, str], tls: grpc.ChannelCredentials | None, own_connection: bool
) -> list[Route]:
    """`addresses` is keyed by service. Services at one address share a channel."""
    options = (*_CHANNEL_OPTIONS, ("grpc.use_local_subchannel_pool", int(own_connection)))
    channels = {
        address: grpc.aio.secure_channel(address, tls, options)
        if tls
        else grpc.aio.insecure_channel(address, options)
        for address in set(addresses.values())
    }
    return [Route(address, channels[address], service=name) for name, address in addresses.items()]


class Link:
    def __init__(self, routes: list[Route], patience: float) -> None:
        self.matchmaker, self.table, self.coach = routes[:3]
        self.players = routes[3] if routes[3:] else self.matchmaker
        self.accounts = self.players.stub(account_pb2_grpc.AccountServiceStub)
        self.credentials: account_pb2.Credentials | None = None
        self.metadata: tuple[tuple[str, str], ...] = ()
        self._patience = patience
        self._has_made_contact = False
        self._refresher: asyncio.Task[None] | None = None

    def backoff(self, patience: float | None = None) -> Backoff:
        """A wrong address should fail quickly, so long retries start after the first response."""
        usual = self._patience if self._has_made_contact else _FIRST_CONTACT_SECONDS
        return Backoff(min(self._patience, usual if patience is None else patience))

    async def call(
        self,
        route: Route,
        method: Method[Request, Response],
        request: Request,
        timeout: float = CALL_SECONDS,
        patience: float | None = None,
    ) -> Response:
        """Retries on transient failures, so the call must be idempotent."""
        backoff = self.backoff(patience)
        while True:
            try:
                response = await method(request, metadata=self.metadata, timeout=timeout)
            except grpc.aio.AioRpcError as error:
                failure = route.failure(error)
            else:
                self._has_made_contact = True
                return response
            await self.recover_from(failure, backoff)

    async def ask(self, method: Method[Request, Response], request: Request) -> Response:
        """Calls the matchmaker."""
        return await self.call(self.matchmaker, method, request)

    async def ask_players(self, method: Method[Request, Response], request: Request) -> Response:
        return await self.call(self.players, method, request)

    async def pages(
        self, route: Route, method: Method[Any, Response], request: Any
    ) -> AsyncIterator[Response]:
        while True:
            page: Any = await self.call(route, method, request)
            yield page
            if not page.next_page_token:
                return
            request.page_token = page.next_page_token

    async def follow(
        self, method: grpc.aio.UnaryStreamMultiCallable[Request, Response], request: Request
    ) -> AsyncGenerator[Response, None]:
        """A matchmaker's stream, opened again whenever it ends. Close it at its last message."""
        backoff = self.backoff()
        while True:
            stream = method(request, metadata=self.metadata)
            try:
                while response := await self.read(self.matchmaker, stream):
                    backoff.reset()
                    yield response
                raise unreachable("The matchmaker's stream ended too soon.")
            except BuraError as error:
                await self.recover_from(error, backoff)
            finally:
                stream.cancel()

    async def download(
        self, method: grpc.aio.UnaryStreamMultiCallable[Request, Any], request: Request
    ) -> dict[str, Any]:
        """A JSON document that the players service sends in pieces. If cut off, it restarts."""
        backoff = self.backoff()
        while True:
            stream, pieces = method(request, metadata=self.metadata), []
            try:
                while response := await self.read(self.players, stream, _DOWNLOAD_SECONDS):
                    pieces.append(response.text)
                return dict(json.loads("".join(pieces)))
            except BuraError as error:
                await self.recover_from(error, backoff)
            finally:
                stream.cancel()

    async def read(self, route: Route, stream: Any, silence: float | None = SILENCE_SECONDS) -> Any:
        """A stream's next message, or None at its end. Raises `BuraError`."""
        try:
            async with asyncio.timeout(silence):
                message = await stream.read()
        except grpc.aio.AioRpcError as error:
            raise route.failure(error) from None
        except (TimeoutError, asyncio.CancelledError):
            # gRPC also raises CancelledError in a reader when a write on its stream is cancelled.
            if (task := asyncio.current_task()) and task.cancelling():
                raise
            raise unreachable(f"Lost the connection to {route.address}.") from None
        self._has_made_contact = True
        return None if message is grpc.aio.EOF else message

    async def recover_from(self, error: BuraError, backoff: Backoff) -> None:
        """Returns when it is worth trying again, or raises `error`."""
        if error.reason in ("TOKEN_EXPIRED", "TOKEN_INVALID") and self.credentials:
            try:
                await self._renew(self.credentials.refresh_token)
                error.is_passing = True
            except BuraError as failure:
                # Once a table notices the outage, it takes the expired token. So that is kept.
                error = failure
        await backoff.wait_or_raise(error)

    async def refresh(self, refresh_token: str) -> account_pb2.Account:
        request = account_pb2.RefreshTokenRequest(refresh_token=refresh_token)
        return self.adopt((await self.ask_players(self.accounts.RefreshToken, request)).credentials)

    async def resume(self, credentials: account_pb2.Credentials) -> account_pb2.Account:
        self.act_as("")
        self.credentials = credentials
        try:
            await self._renew(credentials.refresh_token)
        except BuraError as error:
            if not error.is_passing:
                self.act_as("")
                raise
            self.adopt(credentials, is_fresh=False)
        return self.credentials.account

    def adopt(
        self, credentials: account_pb2.Credentials, is_fresh: bool = True
    ) -> account_pb2.Account:
        self.act_as(credentials.access_token)
        self.credentials = credentials
        wait = credentials.expires_in_seconds / 2 if is_fresh else 0
        self._refresher = asyncio.create_task(self._refresh_after(wait, credentials.refresh_token))
        return credentials.account

    def act_as(self, token: str) -> None:
        """Uses a token that cannot be refreshed, or none if it is empty."""
        self.credentials = None
        self.metadata = (("authorization", f"Bearer {token.strip()}"),) if token else ()
        if self._refresher and self._refresher is not asyncio.current_task():
            self._refresher.cancel()

    def another(self) -> "Link":
        link = Link([self.matchmaker, self.table, self.coach, self.players], self._patience)
        link._has_made_contact = self._has_made_contact
        return link

    def close(self) -> None:
        if self._refresher:
            self._refresher.cancel()

    async def _renew(self, refresh_token: str) -> None:
        """One attempt, since the call that waits for it may work without."""
        request = account_pb2.RefreshTokenRequest(refresh_token=refresh_token)
        try:
            response = await self.accounts.RefreshToken(
                request, metadata=self.metadata, timeout=CALL_SECONDS
            )
        except grpc.aio.AioRpcError as error:
            raise self.players.failure(error) from None
        # A late answer must not undo a newer sign-in: after Register a guest's token ends.
        if self.credentials and self.credentials.refresh_token == refresh_token:
            self.adopt(response.credentials)

    async def _refresh_after(self, seconds: float, refresh_token: str) -> None:
        """Outwaits any outage, so that the token is as fresh as it can be when the next begins."""
        await asyncio.sleep(seconds)
        backoff = Backoff(math.inf, longest_delay=_REFRESH_RETRY_SECONDS)
        with suppress(BuraError):
            while True:
                try:
                    return await self._renew(refresh_token)
                except BuraError as error:
                    await backoff.wait_or_raise(error)
