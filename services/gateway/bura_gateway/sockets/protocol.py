"""Limits on a WebSocket's frames, and its end when the gateway stops."""

import asyncio
from typing import Any

from uvicorn.protocols.utils import ClientDisconnected
from uvicorn.protocols.websockets.websockets_sansio_impl import WebSocketsSansIOProtocol
from websockets.frames import CloseCode

from bura_gateway.connections import FEED_BYTES, MAX_BODY_PIECES
from bura_serving.calls.limits import RateLimit
from bura_serving.server import GRACE_SECONDS

FRAMES_PER_SECOND = 500
"""Pings and fragments too, which no service sees or counts. Each is parsed in Python."""


class BoundedSocketProtocol(WebSocketsSansIOProtocol):
    """Uvicorn limits only the size of a message, so this extends a private class."""

    def connection_made(self, transport: asyncio.BaseTransport) -> None:
        super().connection_made(transport)
        self._rate = RateLimit(FRAMES_PER_SECOND)

    def connection_lost(self, exc: Exception | None) -> None:
        super().connection_lost(exc)
        self.conn.parser.close()  # A reference cycle, which only a full collection would free.

    def data_received(self, data: bytes) -> None:
        for start in range(0, len(data), FEED_BYTES):
            if not self.transport.is_closing():
                super().data_received(data[start : start + FEED_BYTES])

    def handle_events(self) -> None:
        if any(self._rate.take("") for _ in self.conn.events):
            return self._fail(f"A socket sends at most {FRAMES_PER_SECOND} frames a second.")
        if len(self.frames) > MAX_BODY_PIECES:
            return self._fail(f"A message has at most {MAX_BODY_PIECES:,} fragments.")
        return super().handle_events()

    async def send(self, message: Any) -> None:
        await self.writable.wait()
        if self.transport.is_closing():  # Uvicorn would take it for a fault of the application.
            raise ClientDisconnected
        await super().send(message)

    def shutdown(self) -> None:
        """Leaves time for the last refusal and the close, where uvicorn would close at once."""
        self.loop.call_later(GRACE_SECONDS - 1, self.transport.abort)

    def _fail(self, sentence: str) -> None:
        self.conn.fail(CloseCode.POLICY_VIOLATION, sentence)
        self.handle_parser_exception()
