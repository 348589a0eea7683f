"""A grpc.aio server with one streaming method and none of Bura's layers, in its own process."""

import asyncio
import sys
from collections.abc import AsyncIterator, Awaitable, Callable, Sequence
from contextlib import asynccontextmanager
from pathlib import Path
from typing import Any, NamedTuple

import grpc
import psutil

from benchmarks.rig import cpu_seconds

Cost = Callable[[float], Awaitable[float]]
"""Loads a server for that many seconds, and returns its CPU microseconds for each exchange."""

Exchange = Callable[[], Awaitable[None]]


class BareServer(NamedTuple):
    process: psutil.Process
    open_stream: Callable[[], Any]


async def serve(handle: Callable[[Any, Any], Awaitable[None]]) -> None:
    server = grpc.aio.server()
    methods: Any = {"Stream": grpc.stream_stream_rpc_method_handler(handle)}
    server.add_generic_rpc_handlers([grpc.method_handlers_generic_handler("Bare", methods)])
    port = server.add_insecure_port("127.0.0.1:0")
    await server.start()
    print(port, flush=True)
    await asyncio.to_thread(sys.stdin.read)  # It ends when its parent does.
    await server.stop(0)


@asynccontextmanager
async def bare_server(module: str, *arguments: str) -> AsyncIterator[BareServer]:
    """Running `module` must call `serve`."""
    server = await asyncio.create_subprocess_exec(
        *(sys.executable, "-m", module, *arguments),
        cwd=Path(__file__).parents[1],
        stdin=asyncio.subprocess.PIPE,
        stdout=asyncio.subprocess.PIPE,
    )
    assert server.stdout
    try:
        port = int(await server.stdout.readline())
        async with grpc.aio.insecure_channel(f"127.0.0.1:{port}") as channel:
            yield BareServer(psutil.Process(server.pid), channel.stream_stream("/Bare/Stream"))
    finally:
        server.kill()
        await server.wait()


async def cost_of(
    exchanges: Sequence[Exchange], processes: Sequence[psutil.Process], seconds: float
) -> float:
    """Repeats all the exchanges side by side. Returns the processes' CPU microseconds for one."""
    loop = asyncio.get_running_loop()
    cpu_before, end = sum(map(cpu_seconds, processes)), loop.time() + seconds

    async def repeat(exchange: Exchange) -> int:
        count = 0
        while loop.time() < end:
            await exchange()
            count += 1
        return count

    counts = await asyncio.gather(*map(repeat, exchanges))
    return 1e6 * (sum(map(cpu_seconds, processes)) - cpu_before) / sum(counts)
