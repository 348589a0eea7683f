"""The peer: boardgame.io's server, with a trivial game in memory. `make bench` installs it."""

import asyncio
import os
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from pathlib import Path

import psutil

from benchmarks.rig import cpu_seconds

_WARM_UP_SECONDS = 8
"""Time for Node's JIT compiler to warm up."""


async def peer_us(tables: int, seconds: float) -> float:
    """The server's CPU for a move, with one in flight at each table."""
    async with _node("server.cjs") as server:
        assert server.stdout
        port, process = int(await server.stdout.readline()), psutil.Process(server.pid)
        async with _node("players.cjs", str(port), str(tables)) as players:

            async def reading(after: float) -> tuple[int, float]:
                assert players.stdin
                assert players.stdout
                await asyncio.sleep(after)
                players.stdin.write(b"\n")
                return int(await players.stdout.readline()), cpu_seconds(process)

            before, after = await reading(_WARM_UP_SECONDS), await reading(seconds)
            return 1e6 * (after[1] - before[1]) / (after[0] - before[0])


@asynccontextmanager
async def _node(*arguments: str) -> AsyncIterator[asyncio.subprocess.Process]:
    process = await asyncio.create_subprocess_exec(
        *("node", *arguments),
        cwd=Path(__file__).with_name("peer"),
        env=os.environ | {"NODE_ENV": "production"},
        stdin=asyncio.subprocess.PIPE,
        stdout=asyncio.subprocess.PIPE,
    )
    try:
        yield process
    finally:
        process.kill()
        await process.wait()
