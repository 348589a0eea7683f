"""A quick heartbeat after each burst of an HTTP stream.

WebKit can hold a streamed chunk back until the next one comes, which may be seconds later.
"""

import asyncio
from collections.abc import AsyncGenerator, Callable
from typing import Any

import grpc

from bura.v1 import lobby_pb2, table_pb2

QUIET_SECONDS = 0.05

_TABLE_HEARTBEAT = table_pb2.WatchTableResponse(
    update=table_pb2.Update(heartbeat=table_pb2.Heartbeat())
).SerializeToString()
_ACCOUNT_HEARTBEAT = lobby_pb2.WatchAccountResponse(
    heartbeat=table_pb2.Heartbeat()
).SerializeToString()
_HEARTBEAT_AFTER: dict[str, Callable[[bytes], bytes]] = {
    "WatchTable": lambda _: _TABLE_HEARTBEAT,
    "WatchAccount": lambda _: _ACCOUNT_HEARTBEAT,
    "WatchInvitation": lambda invitation: invitation,  # Its heartbeat is the same again.
    "WatchTournament": lambda view: view,
}


async def responses_of(call: Any, method: str) -> AsyncGenerator[bytes, None]:
    """The caller cancels the call afterwards, which ends a read that is still waiting."""
    heartbeat_after = _HEARTBEAT_AFTER.get(method)
    last = heartbeat = None
    while True:
        # A task keeps the read, since cancelling one ends the call, and grpc.aio never frees it.
        reading = asyncio.create_task(_read(call))
        if heartbeat:
            await asyncio.wait([reading], timeout=QUIET_SECONDS)
            if not reading.done():
                yield heartbeat
        if (response := await asyncio.shield(reading)) is None:
            await call.read()  # It raises whatever ended the call.
            return
        yield response
        is_news = response not in (last, _TABLE_HEARTBEAT, _ACCOUNT_HEARTBEAT)
        heartbeat = heartbeat_after(response) if heartbeat_after and is_news else None
        last = response


async def _read(call: Any) -> bytes | None:
    """None once the call has ended, in whatever way."""
    try:
        response = await call.read()
    except (grpc.RpcError, asyncio.CancelledError):
        return None
    return response if isinstance(response, bytes) else None
