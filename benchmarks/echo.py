"""The baseline: a bare grpc.aio server that echoes bytes on bidirectional streams."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from functools import partial
from typing import Any

import grpc
import uvloop

from benchmarks.bare_server import Cost, bare_server, cost_of, serve

_MESSAGE = bytes(64)
_WARM_UP_SECONDS = 0.5


@asynccontextmanager
async def echo_cost(streams: int) -> AsyncIterator[Cost]:
    """The server's CPU for an echo, with one in flight on each stream."""
    async with bare_server(__name__) as server:
        exchanges = [partial(_exchange, server.open_stream()) for _ in range(streams)]
        cost = partial(cost_of, exchanges, [server.process])
        await cost(_WARM_UP_SECONDS)
        yield cost


async def _exchange(stream: Any) -> None:
    await stream.write(_MESSAGE)
    await stream.read()


async def _echo(requests: Any, context: Any) -> None:
    while (message := await context.read()) is not grpc.aio.EOF:
        await context.write(message)


if __name__ == "__main__":
    uvloop.run(serve(_echo))
