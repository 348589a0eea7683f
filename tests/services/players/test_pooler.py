"""Behind a real PgBouncer in transaction mode."""

import asyncio

import pytest

from bura_players.storage.database import Database
from bura_players.storage.database_url import with_driver
from tests.support.archives import finished, ids_of, new_account
from tests.support.databases import local_pgbouncer

pytestmark = pytest.mark.postgresql

SETTINGS = {
    "lock_timeout": "3s",
    "statement_timeout": "1min",
    "idle_in_transaction_session_timeout": "10s",
    "enable_sort": "off",
    "jit": "off",
}


@pytest.fixture
def pooled_database(exits, postgresql):
    async def start(sessions):
        pooler = await exits.enter_async_context(local_pgbouncer(postgresql, sessions))
        return (await postgresql.new_database()).replace(postgresql.address, pooler.address)

    return start


def settings_of(connection):
    return {name: connection.exec_driver_sql(f"SHOW {name}").scalar() for name in SETTINGS}


async def test_calls_that_share_sessions_get_their_own_answers(pooled_database, start_archive):
    url = await pooled_database(sessions=2)
    replicas = [await start_archive(url) for _ in range(2)]

    async def store_and_read(archive):
        account_id = new_account()
        (table_id,) = await archive.store(finished(account_id, ""))
        assert ids_of([await archive.get(table_id)]) == [table_id]
        assert await archive.history(account_id) == [[table_id]]

    await asyncio.gather(*map(store_and_read, replicas * 40))
    await replicas[1].load(await replicas[0].dump(), replace=True)
    assert len(await replicas[0].results()) == 80


async def test_settings_hold_in_each_transaction_and_reach_no_other_program(
    pooled_database, exits, sql
):
    url = await pooled_database(sessions=1)
    other, database = sql(url), Database(with_driver(url))
    exits.push_async_callback(database.close)
    usual = settings_of(other)
    await database.open()
    for run in [
        database.read_any_store,
        database.write_any_store,
    ] * 6:  # psycopg would prepare at the sixth.
        assert await run(settings_of) == SETTINGS
    assert settings_of(other) == usual
    assert not other.exec_driver_sql("SELECT name FROM pg_prepared_statements").all()
