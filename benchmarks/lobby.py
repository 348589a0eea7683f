"""What account streams cost a matchmaker: many that are idle, and many that watch a busy lobby."""

import asyncio
import statistics
import time
from collections.abc import AsyncIterator
from contextlib import AsyncExitStack, asynccontextmanager
from itertools import count, cycle
from typing import Any

import psutil

from benchmarks.rig import cpu_seconds, guests, process_of
from bura_cli.hosting.separate_stack import SeparateStack, separate_stack
from bura_client import Client

_IDLE, _WATCHERS, _HOSTS = 10_000, 2000, 50
_CHANGES_PER_SECOND = 10
_SECONDS = 30
_OPENED_AT_ONCE = 100
_SETTINGS = {"sign_ups_per_hour": 2 * _IDLE}


@asynccontextmanager
async def _metering(stack: SeparateStack, figures: dict[str, Any]) -> AsyncIterator[None]:
    parts = {
        "matchmaker": process_of(stack.matchmaker),
        "redis": psutil.Process(stack.redis.process.pid),
    }
    began, before = time.monotonic(), {name: cpu_seconds(each) for name, each in parts.items()}
    yield
    for name, process in parts.items():
        share = (cpu_seconds(process) - before[name]) / (time.monotonic() - began)
        figures[f"{name}_cores"] = round(share, 3)


async def _open_all(
    streams: list[AsyncIterator[Any]], exits: AsyncExitStack, on_message: Any
) -> None:
    async def read(stream: AsyncIterator[Any]) -> None:
        async for message in stream:
            on_message(message)

    for start in range(0, len(streams), _OPENED_AT_ONCE):
        some = streams[start : start + _OPENED_AT_ONCE]
        await asyncio.gather(*(anext(stream) for stream in some))
        for stream in some:
            exits.callback(asyncio.create_task(read(stream)).cancel)


def _percentiles(seconds: list[float]) -> dict[str, int]:
    cuts = statistics.quantiles(seconds, n=100)
    return {"p50_ms": round(1000 * cuts[49]), "p99_ms": round(1000 * cuts[98])}


async def idle_streams() -> dict[str, Any]:
    """Then, with all of them open, the time from sending a challenge to its stream showing it."""
    async with separate_stack(coaches=0, settings=_SETTINGS) as stack, AsyncExitStack() as exits:
        clients, matchmaker = await guests(stack, _IDLE, exits), process_of(stack.matchmaker)
        memory, arrivals = matchmaker.memory_info().rss, asyncio.Queue[float]()

        def on_state(state: Any) -> None:
            if any(each.challenged_id and not each.seats[1].joined for each in state.invitations):
                arrivals.put_nowait(time.monotonic())

        await _open_all([client.watch_account() for client in clients], exits, on_state)
        figures: dict[str, Any] = {"streams": _IDLE}
        async with _metering(stack, figures):
            await asyncio.sleep(_SECONDS)
        figures["bytes_per_stream"] = (matchmaker.memory_info().rss - memory) // _IDLE
        delays = []
        for one, other in zip(clients[:200], clients[200:400], strict=True):
            began = time.monotonic()
            await one.challenge(other.credentials.account.id)
            delays.append(max(await arrivals.get(), await arrivals.get()) - began)
        return figures | {"challenge": _percentiles(delays)}


async def busy_lobby() -> dict[str, Any]:
    """Hosts keep replacing their listed tables. The delay is from that until a watcher has it."""
    async with separate_stack(coaches=0, settings=_SETTINGS) as stack, AsyncExitStack() as exits:
        clients = await guests(stack, _HOSTS + _WATCHERS, exits)
        hosts, watchers = clients[:_HOSTS], clients[_HOSTS:]
        listed_at: dict[int, float] = {}
        delays: list[float] = []
        numbers = count(1000)

        async def list_a_table(host: Client) -> None:
            listed_at[turn_ms := next(numbers)] = time.monotonic()
            await host.invite(clock=(turn_ms / 1000, 0), listed=True)

        async def timing(watcher: Client) -> AsyncIterator[None]:
            newest = None
            async for tables in watcher.watch_open_tables():
                shown = [each.options.clock.turn_ms for each in tables]
                delays.extend(
                    time.monotonic() - listed_at[n] for n in shown if newest and n > newest
                )
                newest = max(shown, default=newest)
                yield None

        await _open_all([host.watch_account() for host in hosts], exits, lambda _: None)
        await asyncio.gather(*map(list_a_table, hosts))
        timed = [
            timing(each) if n % 20 == 0 else each.watch_open_tables()
            for n, each in enumerate(watchers)
        ]
        await _open_all(timed, exits, lambda _: None)
        figures: dict[str, Any] = {"watchers": _WATCHERS, "tables": _HOSTS}
        async with _metering(stack, figures):
            began = time.monotonic()
            for number, host in zip(range(_SECONDS * _CHANGES_PER_SECOND), cycle(hosts)):
                await asyncio.sleep(began + number / _CHANGES_PER_SECOND - time.monotonic())
                await list_a_table(host)
        return figures | {"delay": _percentiles(delays)}
