"""What a restore leaves of the schema, of results' cursors and of webhooks."""

import asyncio

import pytest
from sqlalchemy import func, select

from bura.internal.v1 import backup_pb2
from bura_cli.failure import Failure
from bura_cli.hosting.children import free_port
from bura_players.backups.dump_format import FrameReader, frame
from bura_players.storage.schema.matches import webhook_deliveries
from tests.backups.operating import until_cleared
from tests.support.archives import WEBHOOK_SECRET, finished, ids_of
from tests.support.databases import local_pgbouncer
from tests.support.playing import refused
from tests.support.waiting import eventually

_SCHEMA = {
    "sqlite": "SELECT type, name, tbl_name, iif(type = 'index', replace(sql, '\"', ''), '') "
    "FROM sqlite_schema",
    "postgresql": "SELECT indexdef FROM pg_indexes WHERE schemaname = 'public' "
    "UNION SELECT conname || conrelid::regclass FROM pg_constraint WHERE conrelid > 16000 "
    "UNION SELECT tgname FROM pg_trigger UNION SELECT proname FROM pg_proc WHERE oid > 16000 "
    "UNION SELECT concat(table_name, column_name, data_type, is_nullable, collation_name) "
    "FROM information_schema.columns WHERE table_schema = 'public'",
}

ADDED_SINCE_0006 = {"daily_counts", "active_days", "account_links", "unscreened_matches"}


def schema_of(connection):
    return set(connection.exec_driver_sql(_SCHEMA[connection.dialect.name]))


@pytest.mark.database
@pytest.mark.extended
async def test_the_schema_is_as_the_migrations_made_it(new_host, sql):
    host = await new_host()
    await host.guest()
    before = schema_of(connection := sql(host.service.url))
    await host.restore(file := await host.back_up(), file)
    await until_cleared(host.service.url)
    assert schema_of(connection) == before
    if connection.dialect.name == "sqlite":
        assert connection.exec_driver_sql("PRAGMA integrity_check").all() == [("ok",)]


@pytest.mark.database
@pytest.mark.extended
async def test_a_dump_of_an_earlier_schema_goes_through_the_migrations(new_host):
    host = await new_host()
    guest = await host.guest()
    stored = await host.service.store(finished())
    first, *rows, _ = FrameReader().feed(await host.service.dump())
    rows = [each for each in rows if each["table"] not in ADDED_SINCE_0006]
    counts = {each["table"]: len(each["rows"]) for each in rows}
    earlier = [first | {"revision": "0006"}, *rows, {"counts": counts}]
    await (other := await new_host()).service.load(b"".join(map(frame, earlier)))
    assert ids_of(await other.service.results()) == stored
    assert (await other.resume(guest.credentials.refresh_token)).id == guest.id


@pytest.mark.database
@pytest.mark.extended
async def test_a_second_restore_is_refused_while_one_runs(new_host):
    host = await new_host()
    replica, file = await new_host(host.service.url), await host.back_up()
    call = host.service.LoadTables()
    await call.write(backup_pb2.LoadTablesRequest(begin={}))
    await call.read()
    with pytest.raises(Failure, match=r"Another restore is running\. Nothing was restored"):
        await replica.restore(file)
    call.cancel()
    await until_cleared(host.service.url)
    await replica.restore(file)


@pytest.mark.database
@pytest.mark.extended
async def test_later_cursors_are_undone_and_sent_webhooks_are_not_sent_again(new_host, sql):
    nowhere = f"http://127.0.0.1:{free_port()}"
    host = await new_host(webhook_urls=nowhere, webhook_secret=WEBHOOK_SECRET)
    await host.service.store(finished(), finished())
    file, connection = await host.back_up(), sql(host.service.url)
    await host.service.store(again := finished())
    *_, kept, undone = await host.service.results()
    connection.execute(webhook_deliveries.delete().where(webhook_deliveries.c.position == 1))
    await host.restore(file)
    assert connection.scalars(select(webhook_deliveries.c.position)).all() == [2]
    await host.service.store(again)  # As its table does, when it finds the match missing.
    assert ids_of(await host.service.results(cursor=kept.cursor)) == ids_of([again])
    with refused("CURSOR_UNDONE"):
        await host.service.results(cursor=undone.cursor)
    entry = await anext(host.operator.audit_log())
    assert (entry.action, entry.operator) == ("restore", "Tamar")


@pytest.mark.postgresql
async def test_behind_a_pooler_it_waits_for_readers_and_keeps_a_hosts_grants(
    exits, new_host, postgresql, sql
):
    url = await postgresql.new_database()
    pooler = await exits.enter_async_context(local_pgbouncer(postgresql, sessions=4))
    host = await new_host(url.replace(postgresql.address, pooler.address))
    guest, own = await host.guest(), sql(url)
    file = await host.back_up()
    own.exec_driver_sql("CREATE ROLE reporter; GRANT SELECT ON matches TO reporter")
    own.exec_driver_sql("CREATE VIEW recent AS SELECT * FROM matches")
    with pytest.raises(Failure, match=r"view recent depends on.*Nothing was restored"):
        await host.restore(file)
    own.exec_driver_sql("DROP VIEW recent")

    (reader := sql(url)).exec_driver_sql("BEGIN; SELECT FROM matches")
    restoring = asyncio.create_task(host.restore(file))
    waiting = "SELECT count(*) FROM pg_locks WHERE relation = 'matches'::regclass AND NOT granted"
    await eventually(lambda: own.exec_driver_sql(waiting).scalar())
    await host.service.store(finished())
    assert not restoring.done()
    reader.exec_driver_sql("COMMIT")
    await restoring
    assert await host.service.results() == []
    await host.resume(guest.credentials.refresh_token)
    assert own.scalar(select(func.has_table_privilege("reporter", "matches", "SELECT")))
