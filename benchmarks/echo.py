"""The baseline: a bare grpc.aio server that echoes bytes on bidirectional streams."""

import asyncio
import sys
from pathlib import Path
from typing import Any

import grpc
import psutil
import uvloop

from benchmarks.rig import cpu_seconds

_MESSAGE = bytes(64)
_WARM_UP_SECONDS = 1


async def echo_us(streams: int, seconds: float) -> float:
    """The server's CPU for an echo, with one in flight on each stream."""
    server = await asyncio.create_subprocess_exec(
        *(sys.executable, "-m", "benchmarks.echo"),
        cwd=Path(__file__).parents[1],
        stdin=asyncio.subprocess.PIPE,
        stdout=asyncio.subprocess.PIPE,
    )
    assert server.stdin
    assert server.stdout
    echoes = 0

    async def keep_echoing(stream: Any) -> None:
        nonlocal echoes
        while True:
            await stream.write(_MESSAGE)
            await stream.read()
            echoes += 1

    try:
        port, process = int(await server.stdout.readline()), psutil.Process(server.pid)
        async with grpc.aio.insecure_channel(f"127.0.0.1:{port}") as channel:
            method: Any = channel.stream_stream("/floor.Echo/Echo")
            asking = [asyncio.create_task(keep_echoing(method())) for _ in range(streams)]
            await asyncio.sleep(_WARM_UP_SECONDS)
            cpu_before, echoes = cpu_seconds(process), 0
            await asyncio.sleep(seconds)
            cost = 1e6 * (cpu_seconds(process) - cpu_before) / echoes
            for task in asking:
                task.cancel()
            await asyncio.wait(asking)
            return cost
    finally:
        server.kill()
        await server.wait()


async def _serve() -> None:
    async def echo(requests: Any, context: Any) -> None:
        while (message := await context.read()) is not grpc.aio.EOF:
            await context.write(message)

    server = grpc.aio.server()
    methods: Any = {"Echo": grpc.stream_stream_rpc_method_handler(echo)}
    server.add_generic_rpc_handlers([grpc.method_handlers_generic_handler("floor.Echo", methods)])
    port = server.add_insecure_port("127.0.0.1:0")
    await server.start()
    print(port, flush=True)
    await asyncio.to_thread(sys.stdin.read)  # It ends when its parent does.
    await server.stop(0)


if __name__ == "__main__":
    uvloop.run(_serve())
