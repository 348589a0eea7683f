"""Play at full speed in short bursts, between which another server can be measured."""

import asyncio
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager
from typing import NamedTuple

import psutil

from benchmarks.rig import cpu_seconds, process_of
from benchmarks.scraping import read_metric
from bura_cli.hosting import load_worker
from bura_cli.hosting.separate_stack import SeparateStack
from bura_loadtest.plan import Plan
from bura_loadtest.results import Results
from bura_loadtest.runner import run_load

_WARM_UP_SECONDS = 5
_DRAIN_SECONDS = 0.15
_MAX_SECONDS = 600


class Burst(NamedTuple):
    table_us: float
    redis_us: float
    moves_per_second: float

    @property
    def move_us(self) -> float:
        return self.table_us + self.redis_us


class PausedLoad(NamedTuple):
    """A load test whose worker is suspended between bursts, so that its matches carry on."""

    stack: SeparateStack
    worker: psutil.Process

    async def burst(self, seconds: float) -> Burst:
        table = self.stack.tables[0]
        servers = process_of(table), psutil.Process(self.stack.redis.process.pid)
        moves_before = await read_metric(table, "bura_moves_total")
        cpu_before = list(map(cpu_seconds, servers))
        self.worker.resume()
        await asyncio.sleep(seconds)
        self.worker.suspend()
        await asyncio.sleep(_DRAIN_SECONDS)
        cpu = [cpu_seconds(each) - before for each, before in zip(servers, cpu_before, strict=True)]
        moves = await read_metric(table, "bura_moves_total") - moves_before
        return Burst(1e6 * cpu[0] / moves, 1e6 * cpu[1] / moves, moves / seconds)


@asynccontextmanager
async def paused_load(stack: SeparateStack, variant: str, tables: int) -> AsyncIterator[PausedLoad]:
    """It has warmed up on entry. It exits the program if any player met an error."""
    results, others = Results(Plan(tables, _MAX_SECONDS, variant)), _children()
    loading = asyncio.create_task(
        run_load(stack.target, results, load_worker.__name__, lambda: None)
    )

    async def run_until(condition: Callable[[], bool]) -> None:
        while not (condition() or loading.done()):
            await asyncio.wait([loading], timeout=0.1)
        if loading.done():
            loading.result()

    try:
        await run_until(lambda: results.seconds >= _WARM_UP_SECONDS)
        (worker,) = _children() - others
        worker.suspend()
        try:
            await asyncio.sleep(_DRAIN_SECONDS)
            yield PausedLoad(stack, worker)
        finally:
            worker.resume()
        reports = len(results.timeline)
        await run_until(lambda: len(results.timeline) > reports + 1)  # The last burst's errors.
    finally:
        loading.cancel()
        await asyncio.wait([loading])
    if results.errors:
        raise SystemExit(f"The run had errors: {dict(results.errors)}")


def _children() -> set[psutil.Process]:
    return set(psutil.Process().children())
