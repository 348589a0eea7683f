"""Empty databases for the players service: SQLite files, or a real PostgreSQL on loopback."""

import asyncio
import atexit
import itertools
import os
import pwd
import shutil
import signal
import subprocess
import tempfile
from contextlib import asynccontextmanager, suppress
from pathlib import Path

import psutil
import psycopg

from bura_cli.hosting.children import free_port
from tests.support.processes import ROOT, Process
from tests.support.waiting import eventually

PROGRAMS = ROOT / ".tools" / "postgresql"
PGBOUNCER = ROOT / ".tools" / "pgbouncer" / "pgbouncer"
PASSWORD, QUOTED_PASSWORD = "p@ss/word", "p%40ss%2Fword"

_numbers = itertools.count()


class SqliteFiles:
    def __init__(self, folder):
        self.folder = folder

    async def new_database(self):
        return f"sqlite:///{self.folder}/players-{next(_numbers)}.sqlite"


class PostgreSql(Process):
    """`home` holds its data. It refuses to run as root, so root runs it as nobody."""

    def __init__(self, home, log, settings):
        self.home, self._programs, port = home, PROGRAMS, free_port()
        assert (PROGRAMS / "bin/postgres").exists(), "run: make .tools/postgresql/bin/postgres"
        as_user = {}
        if os.geteuid() == 0:
            nobody = pwd.getpwnam("nobody")
            as_user = {"user": nobody.pw_uid, "group": nobody.pw_gid, "extra_groups": []}
            os.chown(home, nobody.pw_uid, nobody.pw_gid)
            if not all(each.stat().st_mode & 1 for each in (PROGRAMS / "bin").resolve().parents):
                self._programs = shutil.copytree(PROGRAMS, home / "programs", symlinks=True)
        settings = {"listen_addresses": "127.0.0.1", "unix_socket_directories": ""} | settings
        options = [f"--{name}={value}" for name, value in settings.items()]
        command = [self._programs / "bin/postgres", "-D", home / "data", "-p", port, *options]
        super().__init__(command, log, port)
        self.popen_options = as_user | {"cwd": home}

    def url_of(self, name):
        return f"postgresql://bura:{QUOTED_PASSWORD}@{self.address}/{name}"

    def initialise(self, primary=None):
        """Empty, or as a standby that follows `primary`."""
        (self.home / "password").write_text(PASSWORD)
        (self.home / "password").chmod(0o644)
        options = "-U bura -A scram-sha-256 -E UTF8 --no-locale --no-sync --pwfile password -D data"
        command = [self._programs / "bin/initdb", *options.split()]
        if primary:
            options = f"-R -c fast --no-sync -D data -d {primary.url_of('postgres')}"
            command = [self._programs / "bin/pg_basebackup", *options.split()]
        done = subprocess.run(command, capture_output=True, text=True, **self.popen_options)
        assert done.returncode == 0, done.stderr

    async def start(self):
        await super().start(ready="ready to accept")
        await eventually(lambda: self.do("SELECT 1"), ignoring=psycopg.OperationalError)
        return self

    async def do(self, statement, database="postgres"):
        async with await psycopg.AsyncConnection.connect(
            self.url_of(database), autocommit=True
        ) as connection:
            cursor = await connection.execute(statement)
            return await cursor.fetchall() if cursor.description else None

    async def new_database(self):
        name = f"players_{next(_numbers)}"
        await self.do(f"CREATE DATABASE {name}")
        return self.url_of(name)

    async def follow(self, primary):
        """With None, this standby receives nothing more."""
        await self.do(
            f"ALTER SYSTEM SET primary_conninfo = '{primary.url_of('postgres') if primary else ''}'"
        )
        await self.do("SELECT pg_reload_conf()")

        async def has_changed():
            return bool(await self.do("SELECT 1 FROM pg_stat_wal_receiver")) == bool(primary)

        await eventually(has_changed)

    async def promote(self):
        assert await self.do("SELECT pg_promote()") == [(True,)]

    def kill(self):
        """As a crash: every backend quits at once, and the next start replays the log."""
        if self.is_running:
            self.resume()
            self.popen.send_signal(signal.SIGQUIT)
            self.popen.wait()

    def pause(self):
        self._signal_all(signal.SIGSTOP)

    def resume(self):
        self._signal_all(signal.SIGCONT)

    def _signal_all(self, number):
        self.popen.send_signal(number)
        for backend in psutil.Process(self.popen.pid).children():
            with suppress(psutil.NoSuchProcess):
                backend.send_signal(number)


@asynccontextmanager
async def local_postgresql(folder, standby_of=None, **settings):
    """Its log goes in `folder`. Its data goes where any user can get to it, and is then deleted."""
    folder.mkdir(parents=True, exist_ok=True)
    home = Path(tempfile.mkdtemp(prefix="bura-postgresql-", dir="/tmp"))
    atexit.register(shutil.rmtree, home, ignore_errors=True)
    server = PostgreSql(home, folder / f"{home.name}.log", settings)
    try:
        await asyncio.to_thread(server.initialise, standby_of)
        yield await server.start()
    finally:
        server.kill()
        shutil.rmtree(home)


@asynccontextmanager
async def local_pgbouncer(server, sessions):
    """In transaction mode, with that many sessions for each of the server's databases."""
    assert PGBOUNCER.exists(), "run: make .tools/pgbouncer/pgbouncer"
    port = free_port()
    home = shutil.copytree(PGBOUNCER.parent, server.home / f"pgbouncer-{port}")
    (home / "users").write_text(f'"bura" "{PASSWORD}"\n')
    (home / "settings.ini").write_text(
        f"[databases]\n* = host=127.0.0.1 port={server.port}\n"
        f"[pgbouncer]\nlisten_addr = 127.0.0.1\nlisten_port = {port}\nunix_socket_dir =\n"
        f"auth_type = scram-sha-256\nauth_file = {home}/users\n"
        f"pool_mode = transaction\ndefault_pool_size = {sessions}\n"
    )
    command = ["env", f"LD_LIBRARY_PATH={home}", home / "pgbouncer", home / "settings.ini"]
    pooler = Process(command, server.log.with_name(f"{home.name}.log"), port)
    pooler.popen_options = server.popen_options
    try:
        yield await pooler.start(ready="process up")
    finally:
        pooler.kill()
