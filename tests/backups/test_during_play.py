"""Backups made, and restored, by the real commands while matches are played."""

import asyncio

import pytest

import bura_client
from bura.v1 import game_pb2
from bura_cli.hosting.children import free_port
from bura_rules.replay import replay
from tests.backups.operating import succeeds, until_cleared
from tests.support.accounts import PASSWORD
from tests.support.archives import ids_of
from tests.support.playing import (
    leader_first,
    plain_move,
    played,
    refused,
    resigned_match,
    seat_together,
)
from tests.support.processes import BURA, Process, bura
from tests.support.waiting import eventually

pytestmark = [pytest.mark.database, pytest.mark.extended]

BUSY = {"calls_per_second": 5000, "tables_per_account": 100}


async def test_play_goes_on_and_only_tables_of_dropped_accounts_end(deploy, file, guests, operator):
    services = await deploy(players=2, **BUSY)
    admin, clients = await operator(services), await guests(services, 6)
    busy, seated, (banned, changer) = clients[:2], clients[2:4], clients[4:]
    await changer.register("Nino", PASSWORD)
    kept, tables = await resigned_match(seated), await seat_together(seated)

    async def keep_playing():
        while not restored.is_set():
            own = await seat_together(busy, clock=(500, 301))
            await own[0].resign()
            await asyncio.gather(*(table.close() for table in own), asyncio.sleep(0.1))

    async with asyncio.TaskGroup() as group:
        restored = asyncio.Event()
        group.create_task(keep_playing())
        await succeeds(services, "backup", file)
        await admin.set_ban(banned.credentials.account.id)
        await changer.change_password(PASSWORD, "a second password")
        dropped = await guests(services, 2)
        cancelled, _ = await seat_together(dropped)
        done = await succeeds(services, "restore", "--replace", file)
        restored.set()
    leader, *_ = leader_first(tables, seated)
    await leader.play(plain_move(leader.view))
    assert (done.stderr, "lacks 2 accounts" in done.stdout) == ("", True)

    async def has_ended():
        return (await admin.inspect_table(cancelled.id)).snapshot.view.match_result.end

    assert await eventually(has_ended) == game_pb2.MATCH_END_CANCELLED
    with refused("REFRESH_TOKEN_INVALID"):  # Once the revocation has come by the feed.
        await eventually(lambda: _fails(dropped[0].live_tables()))
    with refused("ACCOUNT_BANNED"):
        await banned.live_tables()
    with refused("WRONG_PASSWORD"):
        await changer.sign_in("Nino", PASSWORD)

    await tables[0].resign()
    await eventually(lambda: _has_played(seated[0], 2))
    assert [each.table.id async for each in seated[0].history()] == [tables[0].id, kept.id]
    history = {match.table.id async for match in busy[0].history()}
    await eventually(lambda: _counts_its_history(busy[0]))
    for table_id in history:
        assert replay(await busy[0].get_record(table_id)).match.is_over
    await until_cleared(services.players[0].settings["database_url"])


async def _fails(call):
    await call


async def _has_played(client, count):
    return await played(client) == count


async def _counts_its_history(client):
    return await played(client) == len([match async for match in client.history()])


async def test_bura_up_is_backed_up_and_restored_and_moves_to_another_database(
    exits, file, new_host, tmp_path
):
    port, data = free_port(), tmp_path / "data"
    up = Process([BURA, "up", "--port", port, "--data", data], tmp_path / "up.log", port)
    exits.callback(up.kill)
    await up.start()
    clients = [await exits.enter_async_context(bura_client.connect(up.address)) for _ in "12"]
    for client in clients:
        await client.sign_in_as_guest()
    match = await resigned_match(clients)

    script = f'umask 0; "$0" admin backup - >{file}'
    shell = Process(["sh", "-c", script, BURA], tmp_path / "shell.log", data=data)
    await shell.start(ready="")
    await eventually(lambda: not shell.is_running)
    assert "2 accounts and 1 match " in shell.output
    assert file.stat().st_mode & 0o077 == 0

    await resigned_match(clients)
    done = await asyncio.to_thread(bura, "admin", "restore", "--replace", file, data=data)
    assert done.returncode == 0, done.stderr
    assert [each.table.id async for each in clients[0].history()] == [match.id]
    await (other := await new_host()).restore(file)
    assert ids_of(await other.service.results()) == [match.id]
