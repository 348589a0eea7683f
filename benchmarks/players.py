"""The players service on PostgreSQL, with 100,000 accounts and matches, and with a million.

Each million needs about 30 GB in /tmp: the database, its backup, and the restored copy beside it.

Indexes are built after the rows are loaded, so they are more compact than those that grow with use.
PostgreSQL then restarts with its defaults, which sync every commit. It has no standby, and its
files may be in the system's cache. Reads are made one at a time, to each size in turn.
"""

import argparse
import asyncio
import json
import os
import random
import shutil
import sys
import tempfile
import time
from collections.abc import Awaitable, Callable, Sequence
from contextlib import AsyncExitStack
from functools import partial
from pathlib import Path
from typing import Any

import psutil
import uvloop

from benchmarks.account_data import PASSWORD, fill_accounts
from benchmarks.match_data import Sample, fill_matches, play_samples, recast
from benchmarks.players_backup import backup_and_restore
from benchmarks.players_reads import Population, time_reads
from benchmarks.rig import cpu_seconds
from bura.internal.v1.archiving_pb2 import StoreMatchRequest
from bura.v1.account_pb2 import SignInAsGuestRequest
from bura.v1.standings_pb2 import FinishedMatch
from bura_players.accounts.passwords import Passwords
from bura_players.matches.match import unpack_details
from tests.support.archives import archive_client, opened_database
from tests.support.databases import local_postgresql
from tests.support.deployment import deployed
from tests.support.redis_servers import DURABLE, local_redis

_DISK_BYTES_A_MATCH = 30_000
_WRITES_BY_CALLS_IN_FLIGHT = {1: 300, 64: 2000}
_WHILE_LOADING = {"fsync": "off", "wal_level": "minimal", "max_wal_senders": 0}
_TABLE_SIZES = "SELECT relname, pg_total_relation_size(relid) FROM pg_stat_user_tables"
_MEGABYTE = 1e6


async def million_players(
    sizes: Sequence[int] = (100_000, 1_000_000), calls: int = 1000, samples: int = 30
) -> dict[str, Any]:
    """Writes, the backup and the restore are at the last size."""
    if shutil.disk_usage("/tmp").free < (needed := _DISK_BYTES_A_MATCH * sum(sizes)):
        sys.exit(f"This needs {needed / 1e9:.0f} GB free in /tmp.")
    figures: dict[str, Any] = {}

    def note(**more: Any) -> None:
        """At once, so that a later failure loses none."""
        print(json.dumps(more), file=sys.stderr)
        figures.update(more)

    async with AsyncExitStack() as exits:
        folder = Path(exits.enter_context(tempfile.TemporaryDirectory()))
        played = await play_samples(samples)
        server = await exits.enter_async_context(local_postgresql(folder))
        await _restart(server, _WHILE_LOADING)
        urls = [await _filled(await server.new_database(), size, played) for size in sizes]
        await _restart(server, {})
        tables = await server.do(_TABLE_SIZES, urls[-1].rpartition("/")[2])
        note(table_mb={name: round(size / _MEGABYTE) for name, size in tables if size > _MEGABYTE})
        populations = []
        for size, url in zip(sizes, urls, strict=True):
            services = await _serve(url, folder / str(size), exits)
            populations.append(await Population.at(services.players[0].address, size, exits))
        note(reads_ms=await time_reads(populations, calls))
        writes = _Writes(populations[-1], services.players[0], psutil.Process(server.popen.pid))
        client = await exits.enter_async_context(archive_client(services.players[0].address))
        for in_flight, count in _WRITES_BY_CALLS_IN_FLIGHT.items():
            note(**{f"{in_flight}_in_flight": await writes.time(client, played, in_flight, count)})
        note(**await backup_and_restore(services, populations[-1], folder))
    return figures | {"load_average": round(os.getloadavg()[0], 1)}


async def _restart(server: Any, settings: dict[str, Any]) -> None:
    """With PostgreSQL's defaults, but for these."""
    await server.do("ALTER SYSTEM RESET ALL")
    for name, value in settings.items():
        await server.do(f"ALTER SYSTEM SET {name} = {value}")
    await server.do("CHECKPOINT")
    await server.stop()
    await asyncio.to_thread(os.sync)  # Or the loaded data would be written out among the calls.
    await server.start()


async def _filled(url: str, size: int, samples: Sequence[Sample]) -> str:
    async with opened_database(url):
        began = time.monotonic()
    fill_accounts(url, size, await Passwords().hash(PASSWORD, ""))
    fill_matches(url, samples, size, accounts=size)
    seconds = time.monotonic() - began
    print(f"loaded {size:,} accounts and matches in {seconds:.0f} s", file=sys.stderr)
    return url


async def _serve(url: str, folder: Path, exits: AsyncExitStack) -> Any:
    redis = await exits.enter_async_context(local_redis("single", folder, False, DURABLE))
    return await exits.enter_async_context(
        deployed(folder, redis, coaches=0, database_url=url, sign_ups_per_hour=10**9)
    )


class _Writes:
    """Each is acknowledged only once PostgreSQL has synced it."""

    def __init__(self, population: Population, players: Any, postgresql: psutil.Process) -> None:
        self._population = population
        self._players = psutil.Process(players.popen.pid)
        self._postgresql = postgresql

    async def time(
        self, client: Any, samples: Sequence[Sample], in_flight: int, count: int
    ) -> dict[str, Any]:
        rng, stores = random.Random(in_flight), []
        for number in range(count):
            summary, details = samples[number % len(samples)]
            match = FinishedMatch.FromString(summary)
            recast(match, time.time_ns() + number, self._population.size, rng)
            match.table.rated = True
            match.finished_at.GetCurrentTime()
            request = StoreMatchRequest(match=match, details=unpack_details(details))
            stores.append(partial(client.StoreMatch, request))
        sign_up = partial(self._population.accounts.SignInAsGuest, SignInAsGuestRequest())
        return {
            "sign_ups": await self._rate([sign_up] * count, in_flight),
            "rated_matches": await self._rate(stores, in_flight),
        }

    async def _rate(
        self, calls: Sequence[Callable[[], Awaitable[object]]], in_flight: int
    ) -> dict[str, float]:
        async def in_turn(first: int) -> None:
            for call in calls[first::in_flight]:
                await call()

        before = self._read()
        await asyncio.gather(*map(in_turn, range(in_flight)))
        seconds, own, in_database = (b - a for a, b in zip(before, self._read(), strict=True))
        return {
            "a_second": round(len(calls) / seconds),
            "players_cpu_ms": round(1000 * own / len(calls), 2),
            "postgresql_cpu_ms": round(1000 * in_database / len(calls), 2),
        }

    def _read(self) -> list[float]:
        ended = self._postgresql.cpu_times()
        in_database = ended.children_user + ended.children_system
        in_database += sum(map(cpu_seconds, self._postgresql.children()))
        return [time.perf_counter(), cpu_seconds(self._players), in_database]


if __name__ == "__main__":
    parser = argparse.ArgumentParser(
        prog="python -m benchmarks.players", description=__doc__, argument_default=argparse.SUPPRESS
    )
    parser.add_argument("--sizes", type=int, nargs="+", help="accounts, and as many matches")
    parser.add_argument("--calls", type=int, help="of each kind of read, at each size")
    parser.add_argument("--samples", type=int, help="real matches to play in each variant")
    print(json.dumps(uvloop.run(million_players(**vars(parser.parse_args())))))
