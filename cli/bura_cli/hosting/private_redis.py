"""A redis-server that runs as a child of this process."""

import asyncio
import os
import secrets
import shutil
import signal
import subprocess
import sys
import time
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress
from pathlib import Path
from typing import IO, NamedTuple

from bura_cli.files.private_files import open_privately
from bura_cli.hosting.children import free_port, last_line, start_child, stop_child
from bura_cli.hosting.data_folder import try_lock, write_privately
from bura_serving.errors import CannotStart

_TIMEOUT_SECONDS = 60


class PrivateRedis(NamedTuple):
    url: str
    process: subprocess.Popen[bytes]
    log: Path

    def check_alive(self) -> None:
        if self.process.poll() is not None:
            raise CannotStart(
                f"Redis stopped. The last line of {self.log} is: {last_line(self.log)}"
            )


def find_redis_server() -> str:
    if named := os.environ.get("BURA_REDIS_SERVER"):
        if found := shutil.which(named):
            return str(Path(found).absolute())
        raise CannotStart(f"BURA_REDIS_SERVER names {named}, which is not a program.")
    # `make install` links the Redis that it chose next to the `bura` command.
    path = os.pathsep.join([str(Path(sys.executable).parent), os.environ.get("PATH", "")])
    if found := shutil.which("redis-server", path=path) or shutil.which("valkey-server", path=path):
        return str(Path(found).absolute())
    raise CannotStart(
        "Bura needs Redis 7 or later, and there is no redis-server on PATH. Get it with "
        "`apt install redis-server`, `brew install redis` or "
        "`conda install -c conda-forge redis-server`, "
        "or give `bura up` a running one in BURA_REDIS_URL."
    )


@asynccontextmanager
async def private_redis(data: Path, durable: bool = True) -> AsyncIterator[PrivateRedis]:
    program, folder = find_redis_server(), data / "redis"
    folder.mkdir(mode=0o700, exist_ok=True)
    port, password = free_port(), secrets.token_hex(16)
    settings = [
        "bind 127.0.0.1",
        f"port {port}",
        f"requirepass {password}",
        'save ""',
        "pidfile pid",
    ]
    if durable:  # Each write is synced to disk before it is acknowledged.
        settings += ["appendonly yes", "appendfsync always"]
    with open(folder / "lock", "a", opener=open_privately) as lock:  # noqa: ASYNC230
        await _stop_orphan(lock, folder / "pid")
        write_privately(folder / "redis.conf", "\n".join(settings) + "\n")
        command = [program, "./redis.conf"]
        process = start_child(command, folder / "log", pass_fds=[lock.fileno()])
    redis = PrivateRedis(f"redis://:{password}@127.0.0.1:{port}", process, folder / "log")
    try:
        while not await _answers_ping(port, password):
            redis.check_alive()
            await asyncio.sleep(0.01)
        yield redis
    finally:
        stop_child(process)


async def _stop_orphan(lock: IO[str], pid_file: Path) -> None:
    """Only a Redis that we started holds the lock, so while it is held the pid file is valid."""
    began, has_asked = time.monotonic(), False
    while not try_lock(lock):
        waited = time.monotonic() - began
        if waited > _TIMEOUT_SECONDS:
            raise CannotStart(f"An earlier redis-server is still using {pid_file.parent}.")
        if waited > 1 and not has_asked:
            has_asked = True
            with suppress(OSError, ValueError):
                os.kill(int(pid_file.read_text()), signal.SIGTERM)  # noqa: ASYNC240
        await asyncio.sleep(0.02)


async def _answers_ping(port: int, password: str) -> bool:
    """Redis listens before it has loaded its data, and until then refuses a PING."""
    try:
        reader, writer = await asyncio.open_connection("127.0.0.1", port)
        try:
            writer.write(f"AUTH {password}\r\nPING\r\n".encode())
            return [await reader.readline(), await reader.readline()][1] == b"+PONG\r\n"
        finally:
            writer.close()
    except OSError:
        return False
