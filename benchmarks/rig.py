"""Loading a stack of separate processes, while reading what each of them uses."""

import asyncio
import sys
import time
from collections.abc import Callable, Mapping
from contextlib import AsyncExitStack
from typing import NamedTuple

import psutil

from bura_cli.hosting import load_worker
from bura_cli.hosting.separate_stack import SeparateStack, ServiceProcess, address_of
from bura_client import Client, connect
from bura_loadtest.plan import Plan
from bura_loadtest.results import Results
from bura_loadtest.runner import run_load
from bura_loadtest.summary import progress_line

ANY_LAG = {"max_lag": 1}
"""No table may be refused for lag, or the figures would be those of a smaller crowd."""
_SECONDS_PER_PROGRESS_LINE = 15


class Reading(NamedTuple):
    at: float
    moves: int
    cpu: Mapping[str, float]
    """Cumulative CPU seconds of the tables and of Redis."""
    table_memory: int


class Run(NamedTuple):
    results: Results
    readings: list[Reading]
    """One as measuring began, and one after each second."""

    def cpu_us(self, part: str, first: int = 0, last: int = -1) -> float:
        """CPU microseconds per move, between two readings."""
        start, end = self.readings[first], self.readings[last]
        return 1e6 * (end.cpu[part] - start.cpu[part]) / (end.moves - start.moves)

    def move_us(self, first: int = 0, last: int = -1) -> float:
        return self.cpu_us("tables", first, last) + self.cpu_us("redis", first, last)


def process_of(service: ServiceProcess) -> psutil.Process:
    assert service.process
    return psutil.Process(service.process.pid)


def cpu_seconds(process: psutil.Process) -> float:
    """Of all its threads, in user space and in the kernel."""
    times = process.cpu_times()
    return times.user + times.system


async def guests(stack: SeparateStack, count: int, exits: AsyncExitStack) -> list[Client]:
    """Ordinary guests, whose matches count. They share a connection."""
    first = await exits.enter_async_context(
        connect(
            stack.target.server,
            table_server=address_of(stack.tables),
            players_server=stack.target.players_server,
        )
    )
    clients = [first.another() for _ in range(count)]
    for start in range(0, count, 100):
        await asyncio.gather(*(each.sign_in_as_guest() for each in clients[start : start + 100]))
    for client in clients:
        exits.push_async_callback(client.close)
    return clients


async def load(
    stack: SeparateStack, plan: Plan, each_second: Callable[[Run], object] = lambda run: None
) -> Run:
    run = Run(Results(plan), [])

    def read() -> None:
        if len(run.results.timeline) % _SECONDS_PER_PROGRESS_LINE == 0:
            print(progress_line(run.results), file=sys.stderr)
        if run.results.is_measuring:
            running = [each for each in stack.tables if each.process and not each.process.poll()]
            tables = list(map(process_of, running))
            cpu = {
                "tables": sum(map(cpu_seconds, tables)),
                "redis": cpu_seconds(psutil.Process(stack.redis.process.pid)),
            }
            memory = sum(table.memory_info().rss for table in tables)
            run.readings.append(Reading(time.monotonic(), run.results.counts["moves"], cpu, memory))
            each_second(run)

    await run_load(stack.target, run.results, load_worker.__name__, read)
    return run


async def metered_run(stack: SeparateStack, plan: Plan) -> Results:
    """The load tester's own results, with every service's CPU."""
    results = Results(plan)
    await run_load(stack.target, results, load_worker.__name__, lambda: None, stack.meters)
    print(progress_line(results), file=sys.stderr)
    return results
