"""Charging each caller for the gateway's own CPU.

The gateway cannot verify a token. So a token counts as its address until a service has said whose
it is, and made-up tokens, or many tokens of one account, bring no more budget.
"""

import hashlib
from collections import OrderedDict
from contextvars import ContextVar
from typing import Any

from starlette.datastructures import Headers
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from bura_serving.addresses import client_address
from bura_serving.calls.budgets import budgets_for_calls, streams_of
from bura_serving.calls.limits import RateLimit
from bura_serving.calls.rpc import ANONYMOUS_ALLOWANCE, CALLER_HEADER
from bura_serving.refusals import Refused
from bura_serving.runtime.cpu import Bill, billed
from bura_serving.settings import ListenSettings

ORDINARY_BYTES = 2048
"""A message of this size costs about as much to relay as an empty one does."""
PARSING_SECONDS = "bura.parsing_seconds"
"""In a request's scope: what it cost to read from the network, outside its task."""

_MOST_TOKENS = 50_000


class Metering:
    """ASGI middleware. Each request and socket gets a `Payer`."""

    def __init__(self, app: ASGIApp, settings: ListenSettings) -> None:
        self._app = app
        self._trusted_proxies = settings.trusted_proxies
        self.budgets = budgets_for_calls(settings)
        self.address_budgets = budgets_for_calls(settings, bursts=ANONYMOUS_ALLOWANCE)
        self.rate = RateLimit(settings.calls_per_second)
        self.accounts: OrderedDict[bytes, str] = OrderedDict()
        """By the digest of a token that a service has accepted, the most recent last."""

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        headers, (host, port) = Headers(scope=scope), scope.get("client") or ("", 0)
        forwarded_for = ",".join(headers.getlist("x-forwarded-for"))
        address = client_address(f"ip:[{host}]:{port}", forwarded_for, self._trusted_proxies)
        current_payer.set(payer := Payer(self, address))
        try:
            await billed(self._serve(payer, headers, scope, receive, send), payer.bill)
        finally:
            payer.bill.add(scope.get(PARSING_SECONDS, 0))

    async def _serve(
        self, payer: "Payer", headers: Headers, scope: Scope, receive: Receive, send: Send
    ) -> None:
        async def send_in_turn(message: Message) -> None:
            if message["type"] == "http.response.start" and payer.is_unproven:
                await payer.pace_request("calls", is_ordinary)
            await send(message)

        if scope["type"] != "http":
            return await self._app(scope, receive, send)
        payer.present(headers.get("authorization", ""))
        is_ordinary = (
            int(headers.get("content-length", 0)) <= ORDINARY_BYTES
            and "transfer-encoding" not in headers
            and headers.get("content-encoding", "identity") == "identity"
        )
        if payer.is_unproven:  # It may be a player's, who must not wait for others at the address.
            return await self._app(scope, receive, send_in_turn)
        is_for_table = "TableService/" in scope["path"]
        await payer.pace_request("table" if is_for_table else "calls", is_ordinary)
        return await self._app(scope, receive, send)


class Payer:
    """Whoever made one request or socket."""

    def __init__(self, metering: Metering, address: str) -> None:
        self.bill = Bill(metering.address_budgets, address)
        self._metering = metering
        self._address = self._key = address
        self._unproven = b""
        self.account_id = ""
        """Empty until a service has said whose token it has."""
        self.refusal: Refused | None = None
        """Set if the request waited in vain. A call is then refused, and a file still served."""

    @property
    def is_unproven(self) -> bool:
        """Whether it has a token that no service has yet accepted."""
        return bool(self._unproven)

    @property
    def question(self) -> tuple[tuple[str, str], ...]:
        """Metadata that asks a service whose token it is. `learn_from` reads the answer."""
        return ((CALLER_HEADER, "?"),) if self._unproven else ()

    def another(self) -> "Payer":
        """For one stream of a socket, which has a token of its own."""
        return Payer(self._metering, self._address)

    def present(self, authorization: str) -> None:
        if authorization:
            self._unproven = hashlib.sha256(authorization.encode()).digest()
            if account := self._metering.accounts.get(self._unproven):
                self._prove(account)

    async def learn_from(self, call: Any) -> None:
        if self._unproven and (account := (await call.initial_metadata()).get(CALLER_HEADER)):
            self._prove(account)

    async def pace_request(self, lane: str, is_ordinary: bool) -> None:
        """Its wait is limited, since it counts as a connection even once its caller has gone."""
        if not self._is_exempt(lane, is_ordinary):
            try:
                await self.bill.admit()
            except Refused as refusal:
                self.refusal = refusal.copy()

    async def pace_frame(self, frame: str | bytes) -> None:
        if not self._is_exempt("table", len(frame) <= ORDINARY_BYTES):
            await self.bill.wait()

    async def pace_streamed(self, response: bytes) -> None:
        self.bill.account = streams_of(self._key)
        if not self._is_exempt("streams", len(response) <= ORDINARY_BYTES):
            await self.bill.wait()

    def _is_exempt(self, lane: str, is_ordinary: bool) -> bool:
        """Ordinary messages at the documented rate never wait, on any machine. Each `lane` has that
        rate, so that moves do not wait for what else their player does."""
        return is_ordinary and not self._metering.rate.take(f"{lane} {self._key}")

    def _prove(self, account: str) -> None:
        accounts = self._metering.accounts
        accounts[self._unproven] = account
        accounts.move_to_end(self._unproven)
        if len(accounts) > _MOST_TOKENS:
            accounts.popitem(last=False)
        self._unproven, self.account_id, self._key = b"", account, f"{account} at {self._address}"
        self.bill.budgets, self.bill.account = self._metering.budgets, self._key


current_payer: ContextVar[Payer] = ContextVar("current_payer")
