"""Which sites may show the table in a frame."""

from starlette.responses import JSONResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send

_LIST_PATH = "/frame-ancestors.json"
_NOBODY = b"frame-ancestors 'none'"


class Framing:
    """Adds a second content security policy to each response. A browser enforces both."""

    def __init__(self, app: ASGIApp, ancestors: frozenset[str]) -> None:
        self._app = app
        listed = sorted(ancestors)
        self._policy = " ".join(["frame-ancestors", *listed]).encode() if listed else _NOBODY
        # A page cannot read its own policy, and must name the site that it sends a message to.
        self._list = JSONResponse(listed, headers={"cache-control": "no-cache"})

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            return await self._app(scope, receive, send)
        policy = _NOBODY if scope["path"].startswith("/console") else self._policy

        async def send_with_policy(message: Message) -> None:
            if message["type"] == "http.response.start":
                headers = [*message.get("headers", ()), (b"content-security-policy", policy)]
                message = {**message, "headers": headers}
            await send(message)

        app = self._list if scope["path"] == _LIST_PATH else self._app
        return await app(scope, receive, send_with_policy)
