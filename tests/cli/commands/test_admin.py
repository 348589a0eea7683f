"""bura admin."""

import asyncio
import json

import pytest

from bura_rules.replay import replay
from tests.support.accounts import PASSWORD
from tests.support.deployment import SECRET
from tests.support.playing import refused, seat_together
from tests.support.processes import bura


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
