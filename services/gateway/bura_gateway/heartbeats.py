"""A quick heartbeat after each burst of an HTTP stream.

WebKit can hold a streamed chunk back until the next one comes, which may be seconds later.
"""

import asyncio
from collections.abc import AsyncGenerator, Callable
from typing import Any

import grpc

from bura.v1 import table_pb2

QUIET_SECONDS = 0.05

_TABLE_HEARTBEAT = table_pb2.WatchTableResponse(
    update=table_pb2.Update(heartbeat=table_pb2.Heartbeat())
).SerializeToString()
_HEARTBEAT_AFTER: dict[str, Callable[[bytes], bytes]] = {
    "WatchTable": lambda _: _TABLE_HEARTBEAT,
    "WatchInvitation": lambda invitation: invitation,  # Its heartbeat is the same again.
}


async def responses_of(call: Any, method: str) -> AsyncGenerator[bytes, None]:
    heartbeat_after = _HEARTBEAT_AFTER.get(method)
    last = None
    # A read that is cancelled ends the call, so a task keeps it while the quiet is timed.
    reading = asyncio.create_task(call.read())
    try:
        while (response := await reading) is not grpc.aio.EOF:
            yield response
            reading = asyncio.create_task(call.read())
            if heartbeat_after and response not in (last, _TABLE_HEARTBEAT):
                await asyncio.wait([reading], timeout=QUIET_SECONDS)
                if not reading.done():
                    yield heartbeat_after(response)
            last = response
    finally:
        if not reading.cancel() and not reading.cancelled():
            reading.exception()  # Nobody is left to be told of it.
