"""HTTP routing, CORS and security headers."""

from collections.abc import Callable, Mapping, Sequence

from starlette.middleware.cors import CORSMiddleware
from starlette.requests import Request
from starlette.responses import PlainTextResponse, Response
from starlette.routing import Route, Router, WebSocketRoute
from starlette.types import ASGIApp

from bura_gateway.call_checks import CheckedCalls
from bura_gateway.relay import PREFIX, Relay
from bura_gateway.sign_in_cookie import SIGN_IN_COOKIE
from bura_gateway.sockets.frames import SocketEndpoint

RESPONSE_HEADERS = [
    (
        "content-security-policy",
        "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; "
        "connect-src 'self'; manifest-src 'self'; base-uri 'none'; form-action 'none'; "
        "require-trusted-types-for 'script'",
    ),
    ("x-content-type-options", "nosniff"),
    ("referrer-policy", "no-referrer"),
]
_CALL_HEADERS = (
    "authorization",
    "connect-protocol-version",
    "connect-timeout-ms",
    "grpc-timeout",
    "traceparent",
    "tracestate",
    "x-accept-content-transfer-encoding",
    "x-accept-response-streaming",
    "x-grpc-web",
    "x-user-agent",
)
_STATUS_HEADERS = ("grpc-status", "grpc-message", "grpc-status-details-bin", "bura-refusal-bin")


def build_app(
    relay: Relay,
    sockets: Mapping[str, SocketEndpoint],
    allowed_origins: frozenset[str],
    is_ready: Callable[[], bool],
    pages: Sequence[Route],
) -> ASGIApp:
    calls = CORSMiddleware(
        CheckedCalls(relay),
        allow_origins=allowed_origins,
        allow_methods=["POST"],
        allow_headers=_CALL_HEADERS,
        expose_headers=_STATUS_HEADERS,
        max_age=7200,
    )

    async def liveness(_: Request) -> Response:
        return _text(200, "alive")

    async def readiness(_: Request) -> Response:
        return _text(200, "ready") if is_ready() else _text(503, "draining")

    async def missing(_: Request) -> Response:
        return _text(404, f"There is no such page. The table is at /, and calls are at {PREFIX}/.")

    routes = [
        SIGN_IN_COOKIE,
        Route(f"{PREFIX}/{{call:path}}", calls),
        *(WebSocketRoute(f"{PREFIX}/{name}", each.serve) for name, each in sockets.items()),
        # The gRPC-Web clients of Dart and .NET drop the path from a server's address.
        Route("/bura.v1.{call:path}", calls),
        Route("/healthz", liveness),
        Route("/readyz", readiness),
        *pages,
        Route("/{page:path}", missing),
    ]
    return Router(routes, redirect_slashes=False)


def _text(status: int, text: str) -> Response:
    return PlainTextResponse(f"{text}\n", status, {"cache-control": "no-store"})
