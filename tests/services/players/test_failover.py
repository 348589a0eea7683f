"""PostgreSQL's primary changes."""

import grpc
import pytest
from sqlalchemy import create_engine
from structlog.testing import capture_logs

from bura_players.storage.database_url import with_driver
from bura_serving.errors import CannotStart
from tests.support.archives import finished, ids_of
from tests.support.databases import local_pgbouncer, local_postgresql
from tests.support.waiting import eventually

pytestmark = pytest.mark.postgresql


@pytest.mark.parametrize(
    ("given", "host", "port"),
    [
        ("one:1,two:2/name", "one,two", "1,2"),
        ("one,[::1]:2/name", "one,::1", ",2"),
        ("one,two/name?port=7", "one,two", "7,7"),
        ("%2Frun%2FPg:7/name", "/run/Pg", "7"),
        ("/name?host=one:1&host=two:2", "one,two", "1,2"),
    ],
)
def test_a_url_may_list_servers_as_libpq_does(given, host, port):
    url = with_driver(f"postgres://me:p%40ss,w:rd@{given}")
    assert with_driver(url) == url
    engine = create_engine(url)
    _, options = engine.dialect.create_connect_args(engine.url)
    del options["context"]
    assert options == {"user": "me", "password": "p@ss,w:rd", "dbname": "name"} | {
        "host": host,
        "port": port,
    }


async def test_it_leaves_a_demoted_primary_and_is_back_only_on_the_new_one(
    start_archive, exits, tmp_path
):
    old = await exits.enter_async_context(local_postgresql(tmp_path, fsync="off"))
    url = await old.new_database()
    await (await start_archive(url)).stop()
    new = await exits.enter_async_context(local_postgresql(tmp_path, old, fsync="off"))
    pooler = await exits.enter_async_context(local_pgbouncer(new, sessions=2))
    with pytest.raises(CannotStart, match=f"port {pooler.port}: it is read-only"):
        await start_archive(url.replace(old.address, pooler.address))
    archive = await start_archive(url.replace(old.address, f"{old.address},{pooler.address}"))
    stored = await archive.store(finished())
    name = url.rpartition("/")[2]
    await eventually(lambda: new.do("SELECT 1 FROM matches", name))

    with capture_logs() as logs:

        def news():
            return [each["event"] for each in logs if each["event"].startswith("the database is")]

        # The connections live on, as they do behind a pooler or a proxy.
        await old.do("ALTER SYSTEM SET default_transaction_read_only = on")
        await old.do("SELECT pg_reload_conf()")
        await eventually(news)
        with pytest.raises(grpc.RpcError, match="UNAVAILABLE"):
            await archive.get(stored[0])
        old.kill()
        (old.home / "data/standby.signal").touch(0o644)
        await old.start()
        with pytest.raises(grpc.RpcError, match="UNAVAILABLE"):
            await archive.get(stored[0])
        assert news() == ["the database is away"]
        await new.promote()
        await eventually(lambda: news() == ["the database is away", "the database is back"])
    stored += await archive.store(finished())
    assert ids_of(await archive.results()) == stored
    assert await new.do("SELECT count(*) FROM matches", name) == [(2,)]
