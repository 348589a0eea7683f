"""Says what is wrong with a call's path, method or content type, before the relay reads it."""

from starlette.datastructures import Headers
from starlette.responses import JSONResponse, Response
from starlette.types import Receive, Scope, Send

from bura_gateway.grpc_web_text import TEXT_TYPES, serve_as_binary
from bura_gateway.relay import PREFIX, Relay

# A browser sends none of these content types to another origin without a preflight.
_UNARY_TYPES = ("application/json", "application/proto")
_STREAM_TYPES = ("application/connect+json", "application/connect+proto")
_GRPC_WEB_TYPES = (
    "application/grpc-web",
    "application/grpc-web+proto",
    "application/grpc-web+json",
    *TEXT_TYPES,
)


class CheckedCalls:
    def __init__(self, relay: Relay) -> None:
        self._relay = relay

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        path = scope["path"].removeprefix(PREFIX)
        content_type = Headers(scope=scope).get("content-type", "")
        media_type = content_type.partition(";")[0].strip().lower()
        if error := self._error_in(scope["method"], path, media_type):
            return await error(scope, receive, send)
        # The library reads headers as UTF-8, and fails on any other bytes.
        headers = [
            (name, value.decode("latin-1").encode())
            for name, value in scope["headers"]
            if name != b"content-type"
        ]
        is_text = media_type in TEXT_TYPES
        headers.append((b"content-type", (TEXT_TYPES.get(media_type) or media_type).encode()))
        scope = {**scope, "path": path, "headers": headers}
        if is_text:
            return await serve_as_binary(self._relay, scope, receive, send)
        return await self._relay(scope, receive, send)

    def _error_in(self, method: str, path: str, media_type: str) -> Response | None:
        if (is_stream := self._relay.is_stream_at.get(path)) is None:
            problem = (
                "There is no such call over HTTP. Play and StreamAdvice are on the WebSocket at "
                f"{PREFIX}/socket, and Play alone at {PREFIX}/play."
            )
            return _connect_error(404, "unimplemented", problem)
        if method != "POST":
            return _connect_error(405, "unimplemented", "Send calls with POST.", allow="POST")
        types = _STREAM_TYPES if is_stream else _UNARY_TYPES
        if media_type not in types and media_type not in _GRPC_WEB_TYPES:
            problem = f"The content-type of this call is {', '.join(types)} or that of gRPC-Web."
            return _connect_error(415, "invalid_argument", problem)
        return None


def _connect_error(status: int, code: str, text: str, **headers: str) -> Response:
    uncached = {"cache-control": "no-store"}
    return JSONResponse({"code": code, "message": text}, status, uncached | headers)
