"""The peer: boardgame.io's server, with a trivial game. `make bench` installs it."""

import asyncio
import os
import tempfile
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager, suppress
from pathlib import Path

import psutil

from benchmarks.rig import cpu_seconds
from tests.support.databases import local_postgresql

_WARM_UP_SECONDS = 8
"""Time for Node's JIT compiler to warm up."""
_SECONDS = 10


async def in_memory_us(tables: int) -> float:
    """The server's CPU for a move, with one in flight at each table."""
    return (await _move_us(tables))[0]


async def on_postgresql_us(tables: int) -> tuple[float, float]:
    """The server's, and PostgreSQL's. It syncs each commit, as our Redis does."""
    with tempfile.TemporaryDirectory(prefix="bura-peer-") as folder:
        async with local_postgresql(Path(folder)) as postgresql:
            postmaster = psutil.Process(postgresql.popen.pid)
            url = await postgresql.new_database()
            return await _move_us(tables, url, lambda: _family_cpu_seconds(postmaster))


async def _move_us(
    tables: int, store_url: str = "", store_cpu_seconds: Callable[[], float] = lambda: 0
) -> tuple[float, float]:
    async with _node("server.cjs", store_url) as server:
        assert server.stdout
        port, process = int(await server.stdout.readline()), psutil.Process(server.pid)
        async with _node("players.cjs", str(port), str(tables)) as players:

            async def reading(after: float) -> tuple[int, float, float]:
                assert players.stdin
                assert players.stdout
                await asyncio.sleep(after)
                players.stdin.write(b"\n")
                moves = int(await players.stdout.readline())
                return moves, cpu_seconds(process), store_cpu_seconds()

            before, after = await reading(_WARM_UP_SECONDS), await reading(_SECONDS)
            moves, own, store = (end - start for start, end in zip(before, after, strict=True))
            return 1e6 * own / moves, 1e6 * store / moves


def _family_cpu_seconds(parent: psutil.Process) -> float:
    """PostgreSQL has a process for each connection, and some of them end."""
    times = parent.cpu_times()
    seconds = cpu_seconds(parent) + times.children_user + times.children_system
    for child in parent.children():
        with suppress(psutil.NoSuchProcess):
            seconds += cpu_seconds(child)
    return seconds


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
