"""The middleware around every call: authentication, limits, error mapping and metrics.

A servicer's method is named as its RPC is, and takes the request and a `Call`. A streaming one is
an async generator, of messages or their bytes. It refuses by raising `Refused`.
"""

from collections.abc import AsyncGenerator, AsyncIterator, Callable, Mapping
from contextlib import aclosing
from functools import lru_cache
from types import MappingProxyType
from typing import Any, Generic, NamedTuple, TypeVar

import grpc
import structlog
from google.protobuf.descriptor import MethodDescriptor, ServiceDescriptor
from google.protobuf.message import DecodeError, Message
from google.protobuf.message_factory import GetMessageClass

from bura_serving import metrics
from bura_serving.addresses import Network, client_address
from bura_serving.auth.clear_text import CLEAR_FROM_HEADER, came_in_clear, needs_tls
from bura_serving.auth.revocations import GRACE_SECONDS, Revocations
from bura_serving.auth.staff_roles import LEAST_ROLES, check_role
from bura_serving.auth.tokens import Identity, Role, Tokens
from bura_serving.calls.budgets import budgets_for_calls, streams_of
from bura_serving.calls.limits import (
    MAX_MESSAGE_BYTES,
    MAX_REQUEST_ID_LENGTH,
    SMALL_MESSAGE_BYTES,
    TRANSPORT_MESSAGE_BYTES,
    RateLimit,
    StreamLimit,
    current_caller,
)
from bura_serving.calls.outcomes import Context, cost_trailers, header_of, instrumented
from bura_serving.refusals import Reason, Refused
from bura_serving.runtime.budgets import Budgets
from bura_serving.runtime.cpu import Bill
from bura_serving.runtime.pacing import Pacer
from bura_serving.settings import ServerSettings
from bura_serving.timing import Timing
from bura_serving.tracing.spans import current_span

log = structlog.get_logger()

# Many players can share an address, so calls made with no token get this many accounts' worth.
ANONYMOUS_ALLOWANCE = 5
CALLER_HEADER = "bura-caller"
"""The gateway sends it to learn whose token it was given, and the answer's headers say."""
_REFRESH = "RefreshToken"
"""An address has a rate and a budget apart for it, so that no crowd of sign-ins ends a sign-in."""

Request = TypeVar("Request", bound=Message)

_ANONYMOUS = Identity(Role.PLAYER, "")


class Api(NamedTuple):
    """One gRPC service, and who may call it."""

    descriptor: ServiceDescriptor
    servicer: object
    role: Role
    """With `OPERATOR`, each method's own is in `LEAST_ROLES`."""
    open_methods: frozenset[str] = frozenset()
    """Those that need no token."""
    max_message_bytes: int = MAX_MESSAGE_BYTES
    token_optional: frozenset[str] = frozenset()
    """Methods that need no token, but check one that they are given."""
    other_roles: Mapping[str, Role] = MappingProxyType({})
    """By method, for those that are not for `role`."""
    on_players_call: Callable[[Identity], None] = lambda caller: None
    takes_expired_token: Callable[[str], bool] = lambda method: False
    """Whether a method does just now. Its servicer must then check `Call.token_expired_at`."""


class Servicers:
    """Several servicers that share the methods of one service among them."""

    def __init__(self, *parts: object) -> None:
        self._parts = parts

    def __getattr__(self, method: str) -> Any:
        [found] = (getattr(part, method) for part in self._parts if hasattr(part, method))
        return found


class Call(NamedTuple):
    caller: Identity
    context: Context
    trusted_proxies: tuple[Network, ...]
    bill: Bill
    token_expired_at: float | None = None
    """In Unix time. See `Api.takes_expired_token`."""

    async def throttle(self) -> None:
        """Makes a call of `NEVER_THROTTLED` wait for its caller's budget like any other."""
        self.bill.is_throttled = True
        await self.bill.admit()

    @property
    def token(self) -> str:
        scheme, _, token = self.header("authorization").partition(" ")
        return token.strip() if scheme.lower() == "bearer" else ""

    @property
    def address(self) -> str:
        forwarded_for = self.header("x-forwarded-for")
        return client_address(self.context.peer(), forwarded_for, self.trusted_proxies)

    def refuse_in_clear(self) -> None:
        """For a call that takes or gives a secret, other than a guest's tokens."""
        if self.came_in_clear:
            raise needs_tls()

    @property
    def came_in_clear(self) -> bool:
        over_tls = b"ssl" in self.context.auth_context().get("transport_security_type", ())
        clear_from = self.header(CLEAR_FROM_HEADER)
        return came_in_clear(self.context.peer(), over_tls, clear_from, self.trusted_proxies)

    def header(self, name: str) -> str:
        return header_of(self.context, name)


class Received(NamedTuple, Generic[Request]):
    """One message of a client's stream. A refused one need not end the stream."""

    request: Request
    refusal: Refused | None


class Middleware:
    def __init__(
        self,
        settings: ServerSettings,
        tokens: Tokens,
        revocations: Revocations,
        pacer: Pacer,
        budgets: Budgets,
    ) -> None:
        self._budgets = budgets
        self._address_budgets = budgets_for_calls(settings, bursts=ANONYMOUS_ALLOWANCE)
        self._pacer = pacer
        self._tokens = tokens
        self._revocations = revocations
        self._trusted_proxies = settings.trusted_proxies
        self._calls = RateLimit(settings.calls_per_second)
        self._anonymous_calls = RateLimit(settings.calls_per_second * ANONYMOUS_ALLOWANCE)
        self._seats_messages = RateLimit(settings.calls_per_second)
        """What a player's own seats are sent without waiting. A long replay goes past it."""
        self._streams = StreamLimit(settings.streams_per_account)

    def handler(self, api: Api) -> grpc.GenericRpcHandler:
        methods = {method.name: self._method(api, method) for method in api.descriptor.methods}
        return grpc.method_handlers_generic_handler(api.descriptor.full_name, methods)

    def _method(self, api: Api, method: MethodDescriptor) -> "grpc.RpcMethodHandler[Any, Any]":
        serve = getattr(api.servicer, method.name)
        request_type = GetMessageClass(method.input_type)
        role = None if method.name in api.open_methods else api.role
        role = api.other_roles.get(method.name, role)
        if role is Role.OPERATOR:
            role = LEAST_ROLES[api.descriptor.name][method.name]
        name, max_bytes = method.name, api.max_message_bytes

        async def admit(data: bytes, context: Context, bill: Bill) -> Call:
            try:
                call = self._admit(api, name, role, context, bill)
            except Refused:
                await bill.wait_briefly()  # No rate limits these refusals, and they cost too.
                raise
            if call.caller.id and call.header(CALLER_HEADER):
                await context.send_initial_metadata([(CALLER_HEADER, call.caller.id)])
            if bill.is_throttled or (
                not method.client_streaming and len(data) > SMALL_MESSAGE_BYTES
            ):
                await call.throttle()
            return call

        async def unary(data: bytes, context: Context, bill: Bill, timing: Timing) -> bytes:
            call = await admit(data, context, bill)
            with bill.deposit():
                response: Message = await serve(_parse(request_type, data, max_bytes), call)
                answer = response.SerializeToString()
            if role is Role.SERVICE and (cost := await cost_trailers(context, bill)):
                context.set_trailing_metadata(cost)
            return answer

        async def streaming(data: bytes, context: Context, bill: Bill, timing: Timing) -> None:
            """A stream is timed until its first message, since the rest come when they come."""
            call = await admit(data, context, bill)
            requests = (
                self._receive(request_type, call, max_bytes, timing)
                if method.client_streaming
                else _parse(request_type, data, max_bytes)
            )
            responses: AsyncGenerator[Message | bytes, None] = serve(requests, call)
            is_first, streams_account = True, streams_of(bill.account)
            with self._streams.holding(call.caller.id), open_streams.track_inprogress():
                async with aclosing(responses), self._revocations.guarding(call.caller):
                    async for response in responses:
                        if bill.is_throttled or self._seats_messages.take(call.caller.id):
                            await bill.wait()
                        await context.write(
                            response
                            if isinstance(response, bytes)
                            else response.SerializeToString()
                        )
                        if is_first:
                            is_first, bill.account = False, streams_account
                            timing.end()
                            current_span.set(None)

        if not method.server_streaming:
            return grpc.unary_unary_rpc_method_handler(instrumented(unary, method))
        open_streams = metrics.OPEN_STREAMS.labels(method.full_name)
        if method.client_streaming:
            return grpc.stream_stream_rpc_method_handler(instrumented(streaming, method))
        return grpc.unary_stream_rpc_method_handler(instrumented(streaming, method))

    def _admit(
        self, api: Api, method: str, role: Role | None, context: Context, bill: Bill
    ) -> Call:
        self._pacer.note_call()
        call = Call(_ANONYMOUS, context, self._trusted_proxies, bill)
        if role is None or (method in api.token_optional and not call.token):
            current_caller.set(address := call.address)
            bill.budgets = self._address_budgets
            bill.account = f"refreshes from {address}" if method == _REFRESH else address
            self._anonymous_calls.charge(bill.account)
            return call
        try:
            caller, expired_at = self._authenticate(api, method, role, call)
        except Refused as refusal:
            # An expired token was ours, and its holder must not wait for others at the address.
            whose = hash(call.token) if refusal.reason is Reason.TOKEN_EXPIRED else call.address
            bill.budgets, bill.account = self._address_budgets, f"bad tokens of {whose}"
            raise
        current_caller.set(caller.id)
        if role is Role.PLAYER:
            structlog.contextvars.bind_contextvars(account_id=caller.id)
            bill.budgets, bill.account = self._budgets, caller.id
            self._calls.charge(caller.id)
            api.on_players_call(caller)
        return Call(caller, context, self._trusted_proxies, bill, expired_at)

    def _authenticate(
        self, api: Api, method: str, role: Role, call: Call
    ) -> tuple[Identity, float | None]:
        if not (token := call.token):
            raise Refused(
                Reason.TOKEN_MISSING, 'Sign in first, and send "authorization: Bearer <token>".'
            )
        grace = GRACE_SECONDS if role is Role.PLAYER and api.takes_expired_token(method) else 0
        caller, expired_at = self._tokens.verify_within(token, grace)
        if not caller.is_guest and call.came_in_clear:
            if caller.role is Role.SERVICE:
                _warn_of_service_in_clear(caller.id, call.address)
            raise needs_tls()
        check_role(caller, role)
        if role is Role.PLAYER or caller.is_staff:
            self._revocations.check(caller)
        return caller, expired_at

    async def _receive(
        self, kind: type[Request], call: Call, max_bytes: int, timing: Timing
    ) -> AsyncIterator[Received[Request]]:
        is_first, is_player = True, call.caller.role is Role.PLAYER
        try:
            while isinstance(data := await call.context.read(), bytes):
                if is_first:  # It was already queued as part of the call.
                    timing.restart()
                else:
                    await self._pacer.take_turn()
                if call.bill.is_throttled or len(data) > SMALL_MESSAGE_BYTES:
                    await call.bill.wait()
                is_first, request = False, kind()
                try:
                    _check_size(data, max(max_bytes, TRANSPORT_MESSAGE_BYTES))
                    _read_into(request, data)  # Even if it is too large, for its request id.
                    _check_size(data, max_bytes)
                    if is_player:
                        self._calls.charge(call.caller.id)
                except Refused as refusal:
                    yield Received(request, refusal)
                    await call.bill.wait()  # No rate limits what is refused.
                else:
                    yield Received(request, None)
        except (grpc.aio.AbortError, grpc.aio.UsageError) as ended:  # The read outlived its call.
            ended.__traceback__ = None  # The context keeps an abort, and this frame the context.


@lru_cache(maxsize=256)
def _warn_of_service_in_clear(service: str, address: str) -> None:
    """Once for each. The service that is refused tells its own callers only that this is away."""
    log.warning(
        "refused a service that calls without TLS from another machine: serve TLS, "
        "or list its private network in BURA_TRUSTED_PROXIES",
        caller=service,
        address=address,
    )


def _parse(kind: type[Request], data: bytes, max_bytes: int) -> Request:
    _check_size(data, max_bytes)
    _read_into(request := kind(), data)
    for name in ("table_id", "request_id"):
        if value := getattr(request, name, ""):
            structlog.contextvars.bind_contextvars(**{name: value[:MAX_REQUEST_ID_LENGTH]})
    return request


def _read_into(request: Message, data: bytes) -> None:
    try:
        request.ParseFromString(data)
    except DecodeError:
        name = request.DESCRIPTOR.full_name
        raise Refused(Reason.MALFORMED_REQUEST, f"That is not a {name} message.") from None


def _check_size(data: bytes, max_bytes: int) -> None:
    if len(data) > max_bytes:
        raise Refused(
            Reason.MESSAGE_TOO_LARGE,
            f"That message has {len(data):,} bytes, and the limit is {max_bytes:,}.",
            retry_after=1,
        )
