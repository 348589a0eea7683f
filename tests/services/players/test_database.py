"""Settings, migrations, and a database that goes away."""

import asyncio

import grpc
import pytest
from alembic import command
from alembic.autogenerate import compare_metadata
from alembic.config import Config
from alembic.runtime.migration import MigrationContext
from grpc_health.v1 import health_pb2, health_pb2_grpc

from bura.v1.account_pb2 import RefreshTokenRequest
from bura.v1.account_pb2_grpc import AccountServiceStub
from bura_cli.failure import Failure
from bura_cli.hosting.children import free_port
from bura_cli.options.setting_flags import read_settings
from bura_client.errors import from_rpc_error
from bura_players.settings import DatabaseSettings, PlayersSettings
from bura_players.storage import migrating
from bura_players.storage.database import Database
from bura_players.storage.database_url import with_driver
from bura_players.storage.dialects import begin, dialect_of
from bura_players.storage.schema import metadata
from bura_serving.errors import CannotStart
from tests.support.archives import WEBHOOK_SECRET, archive_client, finished, ids_of, opened_database
from tests.support.databases import local_postgresql
from tests.support.deployment import SECRET
from tests.support.playing import resigned_match
from tests.support.processes import BURA, Process
from tests.support.waiting import eventually

pytestmark = [pytest.mark.database, pytest.mark.extended]


@pytest.fixture
def only_on_postgresql(request):
    if request.config.getoption("--database") != "postgresql":
        pytest.skip("it needs a database server: make test-postgresql")


@pytest.fixture
def archive_process(exits, tmp_path):
    async def start(url):
        port = free_port()
        words = [BURA, "serve", "players", "--port", port]
        process = Process(words, tmp_path / f"{port}.log", port, secret=SECRET, database_url=url)
        exits.callback(process.kill)
        await process.start()
        async with opened_database(url):
            pass
        return process, await exits.enter_async_context(archive_client(process.address))

    return start


@pytest.mark.parametrize(
    ("kind", "given", "words"),
    [
        (DatabaseSettings, {}, "Set BURA_DATABASE_URL"),
        (DatabaseSettings, {"database_url": "mysql://a:hunter2@b/c"}, "must start with postgresql"),
        (DatabaseSettings, {"database_url": "postgres://a:hunter2/@b/c"}, "percent-encode"),
        (DatabaseSettings, {"database_url": "postgres://a:hunter2@b:port/c"}, "host or port"),
        (DatabaseSettings, {"database_url": "sqlite://"}, "must name a file"),
        (PlayersSettings, {"webhook_urls": "https://a.example/hunter2"}, "BURA_WEBHOOK_SECRET"),
        (PlayersSettings, {"webhook_urls": "http://a.example ftp://hunter2"}, "address 2 is not"),
        (PlayersSettings, {"webhook_urls": " ".join(f"http://a/{n}" for n in range(11))}, "is 10"),
        (PlayersSettings, {"webhook_secret": "hunter2"}, "24 to 64 bytes"),
        (PlayersSettings, {"webhook_retry_delays": "5,soon"}, "BURA_WEBHOOK_RETRY_DELAYS"),
    ],
)
def test_a_bad_setting_is_named_and_not_shown(kind, given, words):
    with pytest.raises(Failure, match=words) as raised:
        read_settings(kind, given)
    assert "hunter2" not in str(raised.value)


def test_settings_may_be_written_in_any_ordinary_way():
    url = read_settings(DatabaseSettings, {"database_url": " Postgres://a@b/c\r\n"}).database_url
    assert url.get_secret_value() == "postgresql+psycopg://a@b/c"
    given = {"webhook_urls": "http://a/,\r\nhttps://b/\n", "webhook_secret": f"{WEBHOOK_SECRET}\n"}
    assert read_settings(PlayersSettings, given).record_days is None


async def test_a_database_that_cannot_be_used_is_one_line(start_archive, tmp_path):
    (tmp_path / "notes").write_text("not a database, but long enough to have been one" * 9)
    for url, words in (
        (f"postgresql://a:hunter2@127.0.0.1:{free_port()}/b?password=hunter2", "refused"),
        (f"sqlite:///{tmp_path}/missing/archive", "No such file or directory"),
        (f"sqlite:///{tmp_path}/notes", "not a database"),
    ):
        with pytest.raises(CannotStart, match=words) as raised:
            await start_archive(url)
        assert "hunter2" not in str(raised.value)
        assert "\n" not in str(raised.value)


async def test_the_migrations_make_the_schema_that_the_code_uses(archive, sql):
    assert not compare_metadata(MigrationContext.configure(sql(archive.url)), metadata)


async def test_replicas_that_start_together_migrate_once_and_a_kill_loses_nothing(
    archive_process, databases
):
    url = await databases.new_database()
    (first, writer), (second, reader) = await asyncio.gather(*map(archive_process, [url] * 2))
    assert (first.output + second.output).count("database migrated") == 1
    stored = await writer.store(finished())
    first.kill()
    assert ids_of(await reader.results()) == stored
    assert await second.stop() == 0
    assert "Traceback" not in second.output


async def test_a_start_waits_for_another_replicas_migration(start_archive, databases, sql):
    other = sql(url := await databases.new_database())
    dialect_of(other).prepare(other.engine.url)
    begin(other, dialect_of(other).begin_migration)
    starting = asyncio.create_task(start_archive(url))
    assert not (await asyncio.wait([starting], timeout=0.3))[0]
    other.commit()
    await (await starting).store(finished())


async def test_an_earlier_releases_archive_is_refused_and_left_as_it_is(
    databases, start_archive, sql
):
    connection = sql(url := await databases.new_database())
    config = Config(attributes={"connection": connection})
    config.set_main_option("script_location", str(migrating._SCRIPTS))
    command.upgrade(config, "0001")
    with pytest.raises(CannotStart, match="bura admin migrate"):
        await start_archive(url)
    assert connection.exec_driver_sql("SELECT version_num FROM alembic_version").scalar() == "0001"

    database = Database(with_driver(url))
    await database.open(for_migration=True)
    await database.close()
    assert not compare_metadata(MigrationContext.configure(connection), metadata)
    with pytest.raises(CannotStart, match="bura admin migrate"):  # Its Redis is yet to follow.
        await start_archive(url)


async def test_it_does_not_start_on_a_later_schema(start_archive, sql):
    later = sql((await start_archive()).url)
    later.exec_driver_sql("UPDATE alembic_version SET version_num = '9999'")
    with pytest.raises(CannotStart, match="A later release"):
        await start_archive(later.engine.url.render_as_string(hide_password=False))
    assert later.exec_driver_sql("SELECT version_num FROM alembic_version").scalar() == "9999"


@pytest.mark.usefixtures("only_on_postgresql")
@pytest.mark.parametrize(("fault", "repair"), [("kill", "start"), ("pause", "resume")])
async def test_while_postgresql_is_away_it_is_live_and_unready(
    archive_process, exits, tmp_path, fault, repair
):
    server = await exits.enter_async_context(local_postgresql(tmp_path))
    process, archive = await archive_process(await server.new_database())

    async def is_serving(name=""):
        check = health_pb2_grpc.HealthStub(archive.channel).Check
        answer = await check(health_pb2.HealthCheckRequest(service=name))
        return answer.status == answer.SERVING

    async def is_unready():
        return not await is_serving()

    stored, during = await archive.store(finished()), finished()
    getattr(server, fault)()
    await eventually(is_unready)
    for call in (archive.store(during), archive.get(stored[0])):
        with pytest.raises(grpc.RpcError, match="UNAVAILABLE"):
            await call
    assert await is_serving("liveness")
    await (getattr(server, repair)() or asyncio.sleep(0))
    await eventually(is_serving)
    stored += await archive.store(during)
    assert ids_of(await archive.results()) == stored
    assert "the database is away" in process.output
    assert "Traceback" not in process.output


async def test_another_deployments_database_is_refused_until_the_url_is_corrected(
    databases, deploy, guests, stub
):
    services = await deploy(coaches=0)
    (players,), (client,) = services.players, await guests(services, 1)
    request = RefreshTokenRequest(refresh_token=client.credentials.refresh_token)
    async with opened_database(another := await databases.new_database()):
        own = players.settings["database_url"]

    async def restart_on(url, expected):
        async def has_expected_answer():
            try:
                await stub(AccountServiceStub, players).RefreshToken(request)
            except grpc.RpcError as error:
                return from_rpc_error(error, "").reason == expected
            return expected is None

        players.settings = players.settings | {"database_url": url}
        players.kill()
        await players.start()
        await eventually(has_expected_answer)

    await restart_on(another, "WRONG_STORE")
    await restart_on(own, None)
    await resigned_match([client, *await guests(services, 1)])
