"""HTTP routing, CORS and security headers."""

from collections.abc import Mapping
from typing import Any

from bura_gateway.relay import PREFIX, Relay
from bura_gateway.replies import Reply, Send, api_error, encoded, text_reply
from bura_gateway.site import load_site

_SECURITY_HEADERS = encoded(
    {
        "content-security-policy": "default-src 'none'; script-src 'self'; style-src 'self'; "
        "img-src 'self'; connect-src 'self'; base-uri 'none'; form-action 'none'; "
        "frame-ancestors 'none'; require-trusted-types-for 'script'",
        "x-content-type-options": "nosniff",
        "referrer-policy": "no-referrer",
    }
)
# Proxies such as nginx buffer a stream unless they are told not to.
_UNCACHED = {"cache-control": "no-store", "vary": "origin", "x-accel-buffering": "no"}
_PREFLIGHT = {
    "access-control-allow-methods": "POST",
    "access-control-allow-headers": "authorization, content-type, connect-protocol-version, "
    "connect-timeout-ms, x-user-agent",
    "access-control-max-age": "7200",
}
_UNARY_TYPES = ("application/json", "application/proto")
_STREAM_TYPES = ("application/connect+json", "application/connect+proto")


class App:
    """An ASGI application."""

    def __init__(self, relay: Relay, allowed_origins: frozenset[str]) -> None:
        self.is_ready = True
        self._relay = relay
        self._origins = allowed_origins
        self._site = load_site()

    async def __call__(self, scope: Any, receive: Any, send: Send) -> None:
        method, path = scope["method"], scope["path"]
        headers = {name.decode(): value.decode("latin-1") for name, value in scope["headers"]}
        if not path.startswith(f"{PREFIX}/"):
            return await self._page(method, path, headers).send_to(
                _with_headers(_SECURITY_HEADERS, send)
            )

        origin = headers.get("origin", "")
        is_allowed = bool(origin and self._origins & {origin, "*"})
        cors = {"access-control-allow-origin": origin} if is_allowed else {}
        send = _with_headers(_SECURITY_HEADERS + encoded(_UNCACHED | cors), send)
        if reply := self._preflight_or_error(method, path, headers, is_allowed):
            return await reply.send_to(send)
        # The library reads headers as UTF-8, and fails on any other bytes.
        readable = [(n, value.decode("latin-1").encode()) for n, value in scope["headers"]]
        return await self._relay(scope | {"headers": readable}, receive, send)

    def _page(self, method: str, path: str, headers: Mapping[str, str]) -> Reply:
        if method not in ("GET", "HEAD"):
            return text_reply(405, f"Calls go under {PREFIX}/.", allow="GET, HEAD")
        if path == "/healthz":
            return text_reply(200, "alive")
        if path == "/readyz":
            return text_reply(200, "ready") if self.is_ready else text_reply(503, "draining")
        if file := self._site.get(path):
            return file.reply(headers)
        return text_reply(404, "There is no such page. The table is at /.")

    def _preflight_or_error(
        self, method: str, path: str, headers: Mapping[str, str], is_allowed: bool
    ) -> Reply | None:
        """A browser sends none of these content types to another origin without a preflight."""
        if method == "OPTIONS":
            if is_allowed:
                return Reply(204, _PREFLIGHT)
            return api_error(403, "permission_denied", "BURA_ALLOWED_ORIGINS omits this origin.")
        if (is_stream := self._relay.is_stream_at.get(path)) is None:
            problem = "There is no such call over HTTP. For Play, use WatchTable and MakeMove."
            return api_error(404, "unimplemented", problem)
        if method != "POST":
            return api_error(405, "unimplemented", "Send calls with POST.", allow="POST")
        types = _STREAM_TYPES if is_stream else _UNARY_TYPES
        if headers.get("content-type", "").partition(";")[0].strip().lower() not in types:
            problem = f"The content-type of this call is {' or '.join(types)}."
            return api_error(415, "invalid_argument", problem)
        return None


def _with_headers(headers: list[tuple[bytes, bytes]], send: Send) -> Send:
    async def send_with_headers(message: Any) -> None:
        if message["type"] == "http.response.start":
            message["headers"] = [*message["headers"], *headers]
        await send(message)

    return send_with_headers
