"""The time and memory of `bura admin migrate` on PostgreSQL, with a kill in its middle.

python -m benchmarks.migration SIZE gives version 0.2.0's stores that many accounts, each with a
standing, and that many matches in the archive. Half of the accounts are guests.
"""

import argparse
import asyncio
import json
import os
import random
import re
import signal
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import uvloop

from benchmarks.bulk_load import engine_at
from benchmarks.match_data import account_id, fill_matches, play_samples, table_id
from bura.v1.account_pb2 import ACCOUNT_KIND_GUEST, ACCOUNT_KIND_REGISTERED
from bura_cli.migration import old_keys
from bura_cli.migration.bulk_redis import Command, bulk_redis
from bura_players.storage.dialects import begin, dialect_of
from bura_players.storage.migrating import upgrade
from bura_players.times import DAY_MS
from bura_serving.redis.format import FORMAT_KEY
from bura_serving.redis.settings import RedisSettings
from tests.support.databases import local_postgresql
from tests.support.processes import clean_environment
from tests.support.redis_servers import local_redis

_HASH = f"$argon2id$v=19$m=19456,t=2,p=1${'b' * 22}${'c' * 43}"
_VARIANTS = ("three-card", "five-card", "two-vs-two")


def _keys_of(number: int, rng: random.Random) -> Iterator[Command]:
    """An account with its indexes and its standing, and the mark of one counted match."""
    own, now, is_guest = account_id(number), time.time(), number % 2
    made, name = now - rng.random() * 10**6, f"Player {number:x}{'xyz'[number % 3]}{own[:6]}"
    sign_ins = {
        f"{rng.getrandbits(32):08x}": {"digest": own + own[:12], "made_at": at, "used_at": now}
        for at in ([made] if is_guest else [made, made + 1])
    }
    account = {"id": own, "name": name, "created_at": made, "sign_ins": sign_ins}
    if is_guest:
        stored = json.dumps(account | {"kind": ACCOUNT_KIND_GUEST})
        yield "SET", old_keys.account(own), stored, "PX", 90 * DAY_MS
        yield "ZADD", f"bura:guests:{{{own}}}", int(now * 1000), own
        yield "ZADD", old_keys.EXPIRY_CHECKS, int(now) + 90 * 86_400, own
    else:
        secrets = {"kind": ACCOUNT_KIND_REGISTERED, "password": _HASH, "recovery": own}
        yield "SET", old_keys.account(own), json.dumps(account | secrets)
        for index in ("name", "skeleton"):
            yield "SET", f"bura:{index}:{{{own}}}", f"{own} {made:.3f}"
    variant, played = _VARIANTS[number % 3], rng.randrange(1, 40)
    standing = [played, played // 2, played, rng.gauss(25, 4), rng.uniform(2, 8)]
    met = [f"{rng.getrandbits(32):08x}" for _ in range(min(played, 20))]
    yield "HSET", old_keys.standings(variant, "standings"), own, json.dumps(standing)
    yield "HSET", old_keys.standings(variant, "opponents"), own, json.dumps([played, met[:5], met])
    yield "ZADD", old_keys.standings(variant, "board"), int(standing[3] * 60), own
    applied = old_keys.standings(variant, f"applied:{table_id(number)}")
    yield "SET", applied, "[12, -12]", "PX", 30 * DAY_MS


async def _fill_redis(url: str, size: int) -> None:
    rng = random.Random(size)
    async with bulk_redis(RedisSettings.model_validate({"redis_url": url})) as redis:
        await redis.change(("SET", FORMAT_KEY, 1), ("SET", old_keys.ARCHIVE_MARK, 1))
        for start in range(0, size, 1000):
            numbers = range(start, min(start + 1000, size))
            await redis.ask_all(command for each in numbers for command in _keys_of(each, rng))


def _make_archive(url: str) -> None:
    with engine_at(url).connect() as connection:
        begin(connection, dialect_of(connection).begin_migration)
        upgrade(connection, "0003")
        connection.commit()
        connection.invalidate()


def _count(url: str, table: str) -> int:
    with engine_at(url).connect() as connection:
        return int(connection.exec_driver_sql(f"SELECT count(*) FROM {table}").scalar_one())


def _peak_kb(pid: int) -> int:
    """Not `ru_maxrss`, which starts at that of this process."""
    found = re.search(r"VmHWM:\s*(\d+)", Path(f"/proc/{pid}/status").read_text())
    return int(found[1]) if found else 0


def _run(redis_url: str, url: str, kill_at: int | None = None) -> dict[str, float]:
    """With `kill_at`, it is killed once the database has that many accounts."""
    began, peak_kb = time.monotonic(), 0
    process = subprocess.Popen(
        [sys.executable, "-m", "bura_cli", "admin", "migrate"],
        env=clean_environment(redis_url=redis_url, database_url=url),
        stdout=sys.stderr,
    )
    with engine_at(url).connect() as connection:
        written = "SELECT coalesce(sum(n_tup_ins), 0) FROM pg_stat_user_tables WHERE relname = %s"
        while not (ended := os.wait4(process.pid, os.WNOHANG))[0]:
            peak_kb = max(peak_kb, _peak_kb(process.pid))
            if (
                kill_at
                and connection.exec_driver_sql(written, ("accounts",)).scalar_one() >= kill_at
            ):
                os.kill(process.pid, signal.SIGKILL)
            time.sleep(0.2)
    _, status, usage = ended
    process.returncode = os.waitstatus_to_exitcode(status)
    assert process.returncode == (-signal.SIGKILL if kill_at else 0), process.returncode
    return {
        "seconds": round(time.monotonic() - began, 1),
        "cpu_seconds": round(usage.ru_utime + usage.ru_stime, 1),
        "peak_mb": round(peak_kb / 1024),
    }


async def migration(size: int = 1_000_000, samples_per_variant: int = 30) -> dict[str, Any]:
    samples = await play_samples(samples_per_variant)
    with tempfile.TemporaryDirectory(prefix="bura-migration-") as scratch:
        quick = {"wal_level": "minimal", "max_wal_senders": 0, "max_wal_size": "4GB"}
        async with (
            local_redis("single", Path(scratch)) as redis,
            local_postgresql(Path(scratch), **quick) as server,
        ):
            url = await server.new_database()
            await asyncio.to_thread(_make_archive, url)
            await asyncio.to_thread(fill_matches, url, samples, size, size)
            await _fill_redis(redis.url, size)
            before = await redis.nodes[0].do("INFO", "memory")
            killed = await asyncio.to_thread(_run, redis.url, url, size // 2)
            accounts_then = _count(url, "accounts")
            resumed = await asyncio.to_thread(_run, redis.url, url)
            counts = {table: _count(url, table) for table in ("accounts", "standings", "matches")}
            assert set(counts.values()) == {size}, counts
            return {
                **counts,
                "killed": killed | {"accounts_copied": accounts_then},
                "resumed": resumed,
                "redis_mb_before": round(before["used_memory"] / 2**20),
                "redis_keys_after": await redis.nodes[0].do("DBSIZE"),
            }


if __name__ == "__main__":
    parser = argparse.ArgumentParser(prog="python -m benchmarks.migration", description=__doc__)
    parser.add_argument("size", type=int, metavar="SIZE")
    size = parser.parse_args().size
    print(json.dumps(uvloop.run(migration(size, min(30, max(1, size // 20_000))))))
