"""How long the players service takes over each page of the console, at a million accounts.

    python -m benchmarks.console

Every account has used a device of its own, a network that 20 share, and one that 10,000 share. The
audit log has an entry for each account, and the queue of reports is full.
"""

import argparse
import json
import tempfile
import time
from collections.abc import Awaitable, Callable
from contextlib import AsyncExitStack
from pathlib import Path
from typing import Any

import uvloop
from sqlalchemy import Connection

from benchmarks.account_data import fill_accounts, name_of
from benchmarks.match_data import BUSIEST, account_id, fill_matches, play_samples, table_id
from bura.v1.admin_pb2 import Report
from bura_players.moderation import reports
from bura_players.times import now_ms
from bura_serving.auth.tokens import Role
from tests.support.accounts import token_for
from tests.support.archives import opened_database
from tests.support.databases import local_postgresql
from tests.support.deployment import deployed
from tests.support.redis_servers import local_redis

_CALLS = 20
_FILLING = """
    INSERT INTO account_links SELECT id, digest, kind, {now}
    FROM (SELECT id, row_number() OVER () AS n FROM accounts) numbered,
    LATERAL (VALUES ('d' || n, 2), ('n' || n / 20, 1), ('m' || n / 10000, 1)) used(digest, kind);
    INSERT INTO audit_entries SELECT convert_to(id, 'UTF8'), created_ms, id, '' FROM accounts;
    INSERT INTO daily_counts SELECT {now} / 86400000 - day, 'count ' || name, 1
    FROM generate_series(0, 365) day, generate_series(1, 20) name;
    ANALYZE
"""


def _fill_reports(connection: Connection, first: int) -> None:
    for number in range(first, first + 500):
        report = Report(id=f"{number:015}", reported_seat=1, note="x" * 300)
        report.made_at.GetCurrentTime()
        report.table.id = table_id(1)
        for seat in (0, 1):
            report.table.players.add(account_id=account_id(number + seat))
        reports.insert(connection, report)


def _pages(admin: Any) -> dict[str, list[Callable[[], Awaitable[object]]]]:
    """The calls of each, made here one after another."""
    busiest = account_id(BUSIEST)
    return {
        "overview": [admin.stats],
        "reports": [lambda: anext(admin.reports()), lambda: admin.timeline(table_id(1))],
        "search": [lambda: anext(admin.players(name_of(BUSIEST)))],
        "player": [
            lambda: admin.inspect_player(busiest),
            lambda: anext(admin.matches(busiest)),
            lambda: anext(admin.audit_log(busiest)),
        ],
        "audit log": [lambda: anext(admin.audit_log())],
        "site and staff": [
            admin.announcements,
            admin.blocked_words,
            admin.archive.webhooks,
            admin.staff,
        ],
    }


async def slowest_ms(accounts: int, matches: int) -> dict[str, float]:
    """By page, of 20 loads, the first included."""
    async with AsyncExitStack() as exits:
        folder = Path(exits.enter_context(tempfile.TemporaryDirectory()))
        server = await exits.enter_async_context(local_postgresql(folder, fsync="off"))
        async with opened_database(url := await server.new_database()) as database:
            for first in range(0, reports.MAX_REPORTS, 500):
                await database.write_any_store(_fill_reports, first)
        fill_accounts(url, accounts, "")
        fill_matches(url, await play_samples(2), matches, accounts=accounts)
        for statement in _FILLING.format(now=now_ms()).split(";"):
            await server.do(statement, url.rpartition("/")[2])
        redis = await exits.enter_async_context(local_redis("single", folder))
        site = await exits.enter_async_context(deployed(folder, redis, coaches=0, database_url=url))
        client = await exits.enter_async_context(site.connect())
        slowest = {}
        for name, calls in _pages(client.as_operator(token_for(Role.OPERATOR))).items():
            slowest[name] = max([await _time(calls) for _ in range(_CALLS)])
        return slowest


async def _time(calls: list[Callable[[], Awaitable[object]]]) -> float:
    began = time.perf_counter()
    for call in calls:
        await call()
    return round(1000 * (time.perf_counter() - began), 1)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(prog="python -m benchmarks.console", description=__doc__)
    parser.add_argument("--accounts", type=int, default=1_000_000)
    parser.add_argument("--matches", type=int, default=100_000)
    print(json.dumps(uvloop.run(slowest_ms(**vars(parser.parse_args())))))
