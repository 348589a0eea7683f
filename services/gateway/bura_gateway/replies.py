"""HTTP responses that are not streamed."""

import json
from collections.abc import Awaitable, Callable, Mapping
from typing import Any, NamedTuple

Send = Callable[[Any], Awaitable[None]]


class Reply(NamedTuple):
    status: int
    headers: Mapping[str, str]
    body: bytes = b""

    async def send_to(self, send: Send) -> None:
        length = {} if self.status in (204, 304) else {"content-length": str(len(self.body))}
        headers = encoded({**self.headers, **length})
        await send({"type": "http.response.start", "status": self.status, "headers": headers})
        await send({"type": "http.response.body", "body": self.body})


def text_reply(status: int, text: str, **headers: str) -> Reply:
    plain = {"content-type": "text/plain; charset=utf-8", "cache-control": "no-store"}
    return Reply(status, plain | headers, f"{text}\n".encode())


def api_error(status: int, code: str, text: str, **headers: str) -> Reply:
    """In the shape of a Connect error."""
    body = json.dumps({"code": code, "message": text}).encode()
    return Reply(status, {"content-type": "application/json"} | headers, body)


def encoded(headers: Mapping[str, str]) -> list[tuple[bytes, bytes]]:
    return [(name.encode(), value.encode("latin-1")) for name, value in headers.items()]
