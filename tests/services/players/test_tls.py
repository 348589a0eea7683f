"""A remote PostgreSQL is verified. `hostaddr` gives servers on loopback a remote name."""

import os
import ssl

import pytest
import trustme

from bura_players.storage.database import Database
from bura_players.storage.database_url import with_driver
from bura_players.storage.libpq_options import with_tls
from bura_serving.errors import CannotStart
from tests.support.databases import local_postgresql
from tests.support.waiting import eventually

pytestmark = pytest.mark.postgresql

NAME = "database.test"
IS_ENCRYPTED = "SELECT ssl FROM pg_stat_ssl WHERE pid = pg_backend_pid()"


@pytest.fixture(autouse=True)
def home(monkeypatch, tmp_path):
    for name in [name for name in os.environ if name.startswith(("PG", "SSL_CERT"))]:
        monkeypatch.delenv(name)
    monkeypatch.setenv("HOME", str(tmp_path))
    return tmp_path


@pytest.fixture(scope="module")
async def secured(tmp_path_factory):
    folder, authority = tmp_path_factory.mktemp("secured"), trustme.CA()
    async with local_postgresql(folder, fsync="off", unix_socket_directories="/tmp") as server:
        server.roots, owner = folder / "ca.crt", server.home.stat()
        authority.cert_pem.write_to_path(server.roots)
        for file in (server.home / "data/server.crt", server.home / "data/server.key"):
            file.touch(0o600)
            os.chown(file, owner.st_uid, owner.st_gid)
        issued = authority.issue_cert(NAME)
        issued.cert_chain_pems[0].write_to_path(server.home / "data/server.crt")
        issued.private_key_pem.write_to_path(server.home / "data/server.key")
        await server.do("ALTER SYSTEM SET ssl = on")
        await server.do("SELECT pg_reload_conf()")

        async def has_tls():
            return await server.do("SHOW ssl") == [("on",)]

        await eventually(has_tls)
        yield server
        await server.stop()  # So that it removes its socket.


def remote(server, query="", name=NAME):
    return server.url_of(f"postgres?hostaddr=127.0.0.1&{query}").replace("@127.0.0.1", f"@{name}")


async def is_encrypted(url):
    database = Database(with_driver(url))
    try:
        await database.open()
        return await database.read_any_store(lambda sql: sql.exec_driver_sql(IS_ENCRYPTED).scalar())
    finally:
        await database.close()


async def test_what_cannot_be_verified_is_refused_with_its_fix(postgresql, secured):
    for url, words in (
        (remote(postgresql), "does not support SSL.*sslmode=disable"),
        (remote(secured), "certificate verify failed.*sslrootcert=FILE"),
        (remote(secured, f"sslrootcert={secured.roots}", "other.test"), "not match.*Use a name"),
    ):
        with pytest.raises(CannotStart, match=words):
            await is_encrypted(url)


async def test_this_machine_needs_no_certificate(postgresql, secured):
    url = postgresql.url_of("postgres")
    assert not await is_encrypted(url)
    assert not await is_encrypted(url.replace("127.0.0.1", "localhost"))
    assert not await is_encrypted(secured.url_of("postgres").replace("127.0.0.1", "%2Ftmp"))
    assert await is_encrypted(secured.url_of("postgres"))


async def test_a_mode_that_the_host_gave_stands(postgresql, secured, monkeypatch, home):
    assert not await is_encrypted(remote(postgresql, "sslmode=disable"))
    assert await is_encrypted(remote(secured, "sslmode=require"))
    (home / ".pg_service.conf").write_text("[open]\nsslmode=prefer\n")
    assert not await is_encrypted(remote(postgresql, "service=open"))
    monkeypatch.setenv("PGSSLMODE", "disable")
    assert not await is_encrypted(remote(secured))


async def test_a_service_file_cannot_hide_that_a_server_is_remote(postgresql, home):
    (home / ".pg_service.conf").write_text(f"[far]\nhost={NAME}\nhostaddr=127.0.0.1\n")
    with pytest.raises(CannotStart, match="does not support SSL"):
        await is_encrypted(f"postgresql:///postgres?service=far&port={postgresql.port}")


async def test_the_authority_is_found_wherever_the_host_put_it(secured, monkeypatch, home):
    assert await is_encrypted(remote(secured, f"sslrootcert={secured.roots}"))
    for variable in ("PGSSLROOTCERT", "SSL_CERT_FILE"):
        with monkeypatch.context() as patch:
            patch.setenv(variable, str(secured.roots))
            assert await is_encrypted(remote(secured))
    (home / ".postgresql").mkdir()
    (home / ".postgresql/root.crt").write_bytes(secured.roots.read_bytes())
    assert await is_encrypted(remote(secured))


@pytest.mark.parametrize("given", [{}, {"sslrootcert": "system"}, {"sslmode": "verify-full"}])
def test_public_authorities_come_from_a_file_that_has_them(given):
    options = with_tls({"host": NAME} | given)
    assert options["sslmode"] == "verify-full"
    assert len(ssl.create_default_context(cafile=options["sslrootcert"]).get_ca_certs()) > 50


def test_public_authorities_are_never_trusted_without_checking_the_name():
    assert "sslrootcert" not in with_tls({"host": NAME, "sslmode": "verify-ca"})
