"""bura admin and bura watch."""

import asyncio
import json

import pytest

from bura_rules.replay import replay
from tests.support.accounts import PASSWORD
from tests.support.deployment import SECRET, target
from tests.support.playing import refused, seat_together
from tests.support.processes import BURA, Process, bura
from tests.support.waiting import eventually


@pytest.fixture
async def own_services(deploy):
    return await deploy()


@pytest.fixture
def settings(own_services, tmp_path):
    where = {"server": own_services.matchmakers, "table_server": own_services.tables}
    return {name: target(processes) for name, processes in where.items()} | {"data": tmp_path}


@pytest.fixture
def admin(settings):
    token = bura("admin", "token", secret=SECRET).stdout

    async def run(*arguments):
        result = await asyncio.to_thread(bura, "admin", *arguments, token=token, **settings)
        assert result.returncode == 0, result.stderr
        return result.stdout

    return run


async def test_from_a_report_to_a_ban(own_services, guests, admin):
    clients = await guests(own_services, 2)
    await clients[1].register("Rude", PASSWORD)
    table, rude = await seat_together(clients)
    await rude.say("words")
    await table.report(rude.seat, "a note")

    assert table.id in await admin("tables")
    assert "Rude: words" in await admin("inspect-table", table.id)
    report = json.loads(await admin("reports", "--json"))
    assert report["note"] == "a note"
    await admin("dismiss-report", report["id"])
    assert await admin("reports") == "Reports: 0.\n"

    await admin("ban", "rude", "--reason", "Be kind.")
    with refused("ACCOUNT_BANNED"):
        await clients[1].sign_in("Rude", PASSWORD)
    await admin("unban", "Rude")
    password = json.loads(await admin("reset-password", "Rude", "--json"))["password"]
    await clients[1].sign_in("Rude", password)

    await admin("maintenance", "on")
    with refused("MAINTENANCE"):
        await clients[0].play_computer()
    await admin("end-table", table.id)
    assert replay(json.loads(await admin("export"))).match.stop.reason.value == "cancelled"


async def test_watch_lists_a_table_and_narrates_it(own_services, guests, settings, tmp_path):
    table, _ = await seat_together(await guests(own_services, 2))
    assert table.id in (await asyncio.to_thread(bura, "watch", **settings)).stdout
    watcher = Process([BURA, "watch", table.id], tmp_path / "watched", **settings)
    await watcher.start(ready="Player 0")
    await table.resign()
    await eventually(lambda: not watcher.is_running)
    assert (watcher.popen.returncode, "resigned" in watcher.output) == (0, True)

    missing = await asyncio.to_thread(bura, "watch", "nonsense", **settings)
    assert (missing.returncode, missing.stderr.count("\n")) == (1, 1)
    assert "no such table" in missing.stderr
