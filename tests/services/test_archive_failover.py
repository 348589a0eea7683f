"""A standby is promoted after it has missed a match's commit."""

import psycopg
import pytest

from tests.support.archives import archive_client, until_only_in_the_archive
from tests.support.databases import local_postgresql
from tests.support.playing import resigned_match
from tests.support.waiting import eventually

pytestmark = pytest.mark.postgresql


async def test_the_match_and_its_rating_changes_are_sent_again(deploy, guests, exits, tmp_path):
    primary = await exits.enter_async_context(local_postgresql(tmp_path, fsync="off"))
    url = await primary.new_database()
    standby = await exits.enter_async_context(local_postgresql(tmp_path, primary, fsync="off"))
    name, both = url.rpartition("/")[2], f"{primary.address},{standby.address}"
    services = await deploy(database_url=url.replace(primary.address, both), retry_window=4)
    archive = await exits.enter_async_context(archive_client(services.players[0].address))
    clients = await guests(services, 2)

    async def rated_results():
        return [each.match for each in await archive.results() if each.match.rating_changes]

    async def standby_has_both_accounts():
        return await standby.do("SELECT count(*) FROM accounts", name) == [(2,)]

    await eventually(standby_has_both_accounts, ignoring=psycopg.Error)
    await standby.stop()
    table = await resigned_match(clients, rated=True)
    before = await eventually(rated_results)
    primary.kill()
    record = await clients[0].get_record(table.id)
    await standby.start()
    assert await standby.do("SELECT count(*) FROM matches", name) == [(0,)]
    await standby.promote()

    await until_only_in_the_archive(services, table.id)
    assert await rated_results() == before
    assert [each async for each in clients[0].history()] == before
    assert await clients[0].get_record(table.id) == record
