"""The archive on PostgreSQL, with 100,000 matches and with a million. It needs 30 GB in /tmp."""

import asyncio
import json
import os
import random
import statistics
import sys
import tempfile
import time
from collections import defaultdict
from collections.abc import Awaitable, Callable, Sequence
from contextlib import AsyncExitStack
from pathlib import Path
from typing import Any, NamedTuple

import psutil

from benchmarks import archive_data as data
from benchmarks.archive_backup import backup_and_restore
from benchmarks.rig import cpu_seconds
from bura.internal.v1 import archiving_pb2 as api
from bura.v1.standings_pb2 import FinishedMatch
from bura_cli.hosting.children import free_port
from bura_players.matches.match import unpack_details
from tests.support.archives import archive_client
from tests.support.databases import local_postgresql
from tests.support.deployment import SECRET
from tests.support.processes import BURA, Process

SIZES = (100_000, 1_000_000)
_READS, _WARM_UP_READS = 2000, 100
_WRITES_BY_CALLS_IN_FLIGHT = {1: 500, 4: 1500, 64: 5000}


class Archive(NamedTuple):
    matches: int
    url: str
    client: Any
    process: psutil.Process


async def million_matches() -> dict[str, Any]:
    async with AsyncExitStack() as exits:
        folder = Path(exits.enter_context(tempfile.TemporaryDirectory()))
        server = await exits.enter_async_context(local_postgresql(folder))
        samples = await data.play_samples(await server.new_database())
        archives = []
        for size in SIZES:
            print(f"loading {size:,} matches", file=sys.stderr)
            archives.append(await start(await server.new_database(), size, folder, exits))
            await asyncio.to_thread(data.fill, archives[-1].url, samples, size)
        figures = await measure(archives, samples, psutil.Process(server.popen.pid))
        print(json.dumps(figures), file=sys.stderr)
        return figures | await backup_and_restore(archives[-1].url, folder)


async def start(url: str, matches: int, folder: Path, exits: AsyncExitStack) -> Archive:
    port = free_port()
    command = [BURA, "serve", "archive", "--port", port]
    process = Process(command, folder / f"{port}.log", port, secret=SECRET, database_url=url)
    exits.callback(process.kill)
    await process.start()
    client = await exits.enter_async_context(archive_client(process.address))
    return Archive(matches, url, client, psutil.Process(process.popen.pid))


async def measure(
    archives: Sequence[Archive], samples: Sequence[data.Sample], postgresql: psutil.Process
) -> dict[str, Any]:
    records = [json.loads(unpack_details(each.details).record_json) for each in samples]
    moves = [sum(len(hand["moves"]) for hand in record["hands"]) for record in records]
    return {
        "moves_a_match": round(statistics.mean(moves)),
        "bytes_a_match": data.bytes_a_match(archives[-1].url),
        "reads_ms": await _reads(archives),
        "archived_by_calls_in_flight": {
            in_flight: await _writes(archives[-1], samples, in_flight, count, postgresql)
            for in_flight, count in _WRITES_BY_CALLS_IN_FLIGHT.items()
        },
        "archive_memory_mb": round(archives[-1].process.memory_info().rss / 1e6),
        "load_average": round(os.getloadavg()[0], 1),
    }


async def _reads(archives: Sequence[Archive]) -> dict[str, Any]:
    """One call at a time, to each size in turn, so that other load on the machine hits both."""
    rng = random.Random(1)

    def anyone(archive: Archive) -> str:
        return data.account_id(rng.randrange(data.accounts_among(archive.matches)))

    async def history(archive: Archive, account_id: str, **filters: Any) -> None:
        request = api.ListPlayerMatchesRequest(account_id=account_id, **filters)
        page = await archive.client.ListPlayerMatches(request)
        assert filters or len(page.matches) == 20

    kinds: dict[str, Callable[[Archive], Awaitable[object]]] = {
        "record": lambda at: at.client.get(data.table_id(rng.randint(1, at.matches))),
        "history": lambda at: history(at, anyone(at)),
        "history_filtered": lambda at: history(
            at, anyone(at), variant=2, rated=True, public_only=True
        ),
        "busiest_against_one": lambda at: history(at, data.BUSIEST_ACCOUNT, opponent_id=anyone(at)),
    }
    # There is no such variant, so this reads through the whole of the longest history.
    worst = {"busiest_with_no_hit": lambda at: history(at, data.BUSIEST_ACCOUNT, variant=9)}
    times: dict[str, dict[int, list[float]]] = defaultdict(lambda: defaultdict(list))
    for group, count in ((kinds, _READS), (worst, _READS // 10)):
        for number in range(-_WARM_UP_READS, count):
            for name, read in group.items():
                for archive in rng.sample(archives, len(archives)):
                    began = time.perf_counter()
                    await read(archive)
                    if number >= 0:
                        times[name][archive.matches].append(1000 * (time.perf_counter() - began))
    return {
        name: {size: _percentiles(each) for size, each in sorted(by_size.items())}
        for name, by_size in times.items()
    }


def _percentiles(times: list[float]) -> dict[str, float]:
    cuts = statistics.quantiles(times, n=100, method="inclusive")
    return {"p50": round(cuts[49], 2), "p99": round(cuts[98], 2)}


async def _writes(
    archive: Archive,
    samples: Sequence[data.Sample],
    in_flight: int,
    count: int,
    postgresql: psutil.Process,
) -> dict[str, float]:
    """Each is acknowledged only once PostgreSQL has synced it."""
    rng, requests = random.Random(in_flight), []
    for number in range(count):
        summary, details = samples[number % len(samples)]
        match = FinishedMatch.FromString(summary)
        data.recast(match, time.time_ns() + number, data.accounts_among(archive.matches), rng)
        match.finished_at.GetCurrentTime()
        requests.append(api.StoreMatchRequest(match=match, details=unpack_details(details)))

    def read() -> list[float]:
        ended = postgresql.cpu_times()
        in_database = ended.children_user + ended.children_system
        in_database += sum(map(cpu_seconds, postgresql.children()))
        return [time.perf_counter(), cpu_seconds(archive.process), in_database]

    before = read()
    await asyncio.gather(*(archive.client.store(*requests[n::in_flight]) for n in range(in_flight)))
    seconds, own, in_database = (end - start for start, end in zip(before, read(), strict=True))
    return {
        "a_second": round(count / seconds),
        "archive_cpu_ms": round(1000 * own / count, 2),
        "postgresql_cpu_ms": round(1000 * in_database / count, 2),
    }
