"""bura admin."""

import asyncio
import json
import re
import time
from base64 import b32decode

import pytest
from cryptography.hazmat.primitives.hashes import SHA1
from cryptography.hazmat.primitives.twofactor.totp import TOTP

from bura_client.notation import move_text
from bura_rules.replay import replay
from tests.support.accounts import PASSWORD
from tests.support.deployment import SECRET
from tests.support.playing import leader_first, plain_move, played, refused, seat_together
from tests.support.processes import bura
from tests.support.waiting import eventually

pytestmark = pytest.mark.extended


@pytest.fixture
def admin(settings):
    token = bura("admin", "token", secret=SECRET).stdout

    async def run(*arguments, status=0):
        result = await asyncio.to_thread(bura, "admin", *arguments, token=token, **settings)
        assert result.returncode == status, result.stderr
        return result.stderr if status else result.stdout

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
    assert "no such report" in await admin("dismiss-report", report["id"], status=1)

    await admin("end-table", table.id)
    await admin("ban", "rude", "--reason", "Be kind.")
    with refused("ACCOUNT_BANNED"):
        await clients[1].sign_in("Rude", PASSWORD)
    await admin("unban", "Rude")
    password = json.loads(await admin("reset-password", "Rude", "--json"))["password"]
    await clients[1].sign_in("Rude", password)

    await admin("maintenance", "on")
    with refused("MAINTENANCE"):
        await clients[0].play_computer()
    assert replay(json.loads(await admin("export"))).match.stop.reason.value == "cancelled"


async def test_from_a_name_to_a_timeline_and_an_erasure(own_services, guests, admin, tmp_path):
    clients = await guests(own_services, 2)
    leader, client, _, _ = leader_first(await seat_together(clients), clients)
    await leader.play(move := plain_move(leader.view))
    await leader.resign()
    account = client.credentials.account
    await eventually(lambda: played(client))

    found = await admin("player", account.name.lower())
    assert f"{account.id}  {account.name}  (guest" in found
    assert f"{leader.id}  lost" in found
    timeline = await admin("match", leader.id)
    assert f" UTC  {account.name}: {move_text(move)}, by the player\n" in timeline
    assert "The match is over." in await admin("end-table", leader.id, status=1)
    assert await admin("export", "--since", "2999-01-01") == ""

    await admin("download", account.id, tmp_path / "data.json")
    assert json.loads((tmp_path / "data.json").read_text())["account"]["name"] == account.name
    assert "No record or report names it" in await admin("erase", account.id, "--yes")
    assert account.name not in await admin("match", leader.id)
    actions = [json.loads(line)["action"] for line in (await admin("audit", "--json")).splitlines()]
    assert actions == ["erase", "download", "export"]


async def test_staff_sanctions_announcements_and_words(
    own_services, guests, admin, settings, tmp_path
):
    member, player = await guests(own_services, 2)
    await member.register("Keti", PASSWORD)
    key = re.search(r"privately: (\w+)", await admin("grant", "Keti", "Moderator"))[1]
    code = TOTP(b32decode(key), 6, SHA1(), 30).generate(time.time()).decode()
    signed_in = await asyncio.to_thread(
        bura, "admin", "sign-in", "Keti", stdin=f"{PASSWORD}\n{code}\n", **settings
    )
    as_keti, who = ("--token", signed_in.stdout.strip()), player.credentials.account.id
    assert "cannot chat until" in await admin(
        "time-out", who, "--for", "2h", "--reason", "spam", *as_keti
    )
    assert "Only an operator" in await admin("announce", "Hello", *as_keti, status=1)
    assert "Keti  time-out" in await admin("player", who)

    made = json.loads(await admin("announce", "a=b or not", "KA=დიახ", "--start", "1h", "--json"))
    assert made["texts"] == {"en": "a=b or not", "ka": "დიახ"}
    (words := tmp_path / "words.txt").write_bytes("\ufeffDolt*  # rude\r\n\r\nსულელი\r\n".encode())
    await admin("block-words", words)
    assert await admin("blocked-words") == "dolt*\nსულელი\n"
    assert "matchmaker up" in await admin("stats")
