"""The floor: the least that a grpc.aio server can do for a durable move between two seats.

It reads a move, runs one pipelined script on a Redis that syncs, and writes to both seats' streams.
It parses nothing, checks nothing, and has no game.
"""

import sys
import tempfile
from collections import defaultdict
from collections.abc import AsyncIterator
from contextlib import AsyncExitStack, asynccontextmanager
from functools import partial
from pathlib import Path
from typing import Any

import grpc
import psutil
import uvloop

from benchmarks.bare_server import BareServer, Cost, bare_server, cost_of, serve
from bura_cli.hosting.private_redis import private_redis
from bura_serving.redis.connections import pool_for
from bura_serving.redis.pipelining import PipelinedConnection
from bura_serving.redis.url import RedisUrl

_MOVE, _UPDATE = bytes(64), bytes(700)
_APPEND = "return redis.call('RPUSH', KEYS[1], ARGV[1])"
_WARM_UP_SECONDS = 0.5


@asynccontextmanager
async def floor_cost(tables: int) -> AsyncIterator[Cost]:
    """The CPU of the server and its Redis for a move, with one in flight at each table."""
    async with AsyncExitStack() as exits:
        folder = exits.enter_context(tempfile.TemporaryDirectory(prefix="bura-floor-"))
        redis = await exits.enter_async_context(private_redis(Path(folder)))
        server = await exits.enter_async_context(bare_server(__name__, redis.url))
        seated = [await _take_seats(server, f"table-{number}") for number in range(tables)]
        exchanges = [partial(_move, seats) for seats in seated]
        cost = partial(cost_of, exchanges, [server.process, psutil.Process(redis.process.pid)])
        await cost(_WARM_UP_SECONDS)
        yield cost


async def _take_seats(server: BareServer, table: str) -> list[Any]:
    seats = [server.open_stream(), server.open_stream()]
    for stream in seats:
        await stream.write(table.encode())
        await stream.read()
    return seats


async def _move(seats: list[Any]) -> None:
    await seats[0].write(_MOVE)
    for stream in seats:
        assert await stream.read() == _UPDATE
    seats.reverse()


async def _serve(url: RedisUrl) -> None:
    redis = PipelinedConnection(pool_for(url.addresses[0], url))
    script = await redis.send("SCRIPT", "LOAD", _APPEND)
    tables: dict[bytes, list[Any]] = defaultdict(list)

    async def play(requests: Any, context: Any) -> None:
        seats = tables[table := await context.read()]
        await context.write(b"seated")
        seats.append(context)
        while (move := await context.read()) is not grpc.aio.EOF:
            await redis.send(b"EVALSHA", script, 1, table, move)
            for seat in seats:
                await seat.write(_UPDATE)

    await serve(play)


if __name__ == "__main__":
    uvloop.run(_serve(RedisUrl.parse(sys.argv[1])))
