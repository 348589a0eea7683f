"""A lost database, and a restore that is killed, with real processes."""

import asyncio
import signal
import time

import httpx
import pytest
from sqlalchemy import NullPool, create_engine, inspect

from bura.internal.v1 import backup_pb2
from bura_cli.hosting.children import free_port
from bura_client import BuraError
from bura_players.storage.database_url import with_driver
from bura_players.storage.schema.restores import restore_lease
from tests.backups.operating import admin, leftovers, succeeds, until_cleared
from tests.support.archives import archive_client
from tests.support.playing import played, resigned_match
from tests.support.waiting import eventually

pytestmark = [pytest.mark.database, pytest.mark.extended]


async def gauge(process, name):
    async with httpx.AsyncClient(trust_env=False) as http:
        text = (await http.get(f"http://127.0.0.1:{process.settings['metrics_port']}")).text
    return float(text.partition(f"\n{name} ")[2].split()[0])


async def restart(process):
    process.kill()
    await process.start()


def drop_every_table(url):
    with create_engine(with_driver(url), poolclass=NullPool).begin() as connection:
        if connection.dialect.name == "sqlite":
            connection.exec_driver_sql("BEGIN IMMEDIATE")
        else:
            connection.exec_driver_sql("LOCK TABLE head")  # As writers do first.
        for name in inspect(connection).get_table_names():
            connection.exec_driver_sql(f'DROP TABLE "{name}"')


async def test_a_lost_database_is_refused_until_a_restore_or_a_fresh_start(
    databases, deploy, guests, operator, tmp_path
):
    services, folder = await deploy(), tmp_path / "backups"
    (players,), clients = services.players, await guests(services, 2)
    match = await resigned_match(clients)
    folder.mkdir()
    await succeeds(services, "backup", folder)
    (file,) = folder.iterdir()

    async def is_refused():
        with pytest.raises(BuraError) as caught:
            await guests(services, 1, patience=0)
        return caught.value.reason == "WRONG_STORE"

    drop_every_table(players.settings["database_url"])
    await eventually(is_refused)
    done = await admin(services, "backup", folder, "--keep", 1)
    assert "fresh-start" in done.stderr
    assert (done.returncode, list(folder.iterdir())) == (1, [file])
    assert "cannot be known" in (await succeeds(services, "restore", file)).stderr
    assert await clients[0].get_record(match.id)
    await resigned_match(clients)
    assert await played(clients[0]) == 2

    players.settings = players.settings | {
        "database_url": await databases.new_database(),
        "metrics_port": free_port(),
    }
    await asyncio.gather(*map(restart, services.processes))
    await eventually(lambda: gauge(players, "bura_wrong_store"))
    await eventually(is_refused)
    assert "has 0 accounts" in (await succeeds(services, "fresh-start")).stdout
    await resigned_match(await guests(services, 2))
    entry = await anext((await operator(services)).audit_log())
    assert entry.action == "fresh-start"
    assert "Nothing was changed" in (await succeeds(services, "fresh-start")).stdout
    assert await gauge(players, "bura_last_backup_seconds") == 0
    assert file.name in (await succeeds(services, "backup", folder, "--keep", 1)).stderr
    assert len(list(folder.iterdir())) == 2
    assert await gauge(players, "bura_last_backup_seconds") == pytest.approx(time.time(), abs=150)


async def test_a_service_that_is_killed_in_a_restore_has_changed_nothing(deploy, file, guests):
    services = await deploy()
    (players,), clients = services.players, await guests(services, 2)
    url = players.settings["database_url"]
    async with archive_client(players.address) as archive:
        dump, call = await archive.dump(), archive.LoadTables()
        await resigned_match(clients)
        for step in ({"begin": {"replace": True}}, {"piece": dump}, {"finish": True}):
            await call.write(backup_pb2.LoadTablesRequest(**step))
        for _ in range(2):
            await call.read()
        await players.stop(signal.SIGKILL)
    assert "staged_accounts" in leftovers(url)
    file.write_text("the last backup")
    assert "No backup was made" in (await admin(services, "backup", file)).stderr
    assert [each.read_text() for each in file.parent.glob("bura.gz*")] == ["the last backup"]

    with create_engine(with_driver(url), poolclass=NullPool).begin() as connection:
        sooner = restore_lease.c.until_ms - 14_000  # It would lapse in fifteen seconds.
        connection.execute(restore_lease.update().values(until_ms=sooner))
    await players.start()
    await until_cleared(url)
    assert await played(clients[0]) == 1
    await guests(services, 1)
