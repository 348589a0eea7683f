"""The folder where `bura up` keeps its secret, its Redis data and its database."""

import fcntl
import os
import secrets
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO

import platformdirs

from bura_cli.failure import Failure
from bura_cli.files.private_files import make_private, open_privately
from bura_cli.migration.old_files import ARCHIVE_FILE, COPY_FILE
from bura_serving.errors import CannotStart

DATABASE_FILE = "players.sqlite"

_LEAST_FREE_BYTES = 1024 * 1024
_OWN_FILES = (
    *("secret", "secret.new", "address", "lock", "pause", "stores", "stores.new", COPY_FILE),
    *(
        name + suffix
        for name in (DATABASE_FILE, ARCHIVE_FILE)
        for suffix in ("", "-wal", "-shm", "-journal", ".lock")
    ),
    *(f"redis/{name}" for name in ("redis.conf", "redis.conf.new", "log", "pid", "lock")),
    *("redis/dump.rdb", "redis/temp-*", "redis/appendonlydir/*"),
    *(f"sign-ins/*.{kind}" for kind in ("json", "json.new", "lock")),
)
"""The folder itself, and whatever else is in it, may be shared on purpose."""


def data_folder(given: Path | None) -> Path:
    try:
        return (given or platformdirs.user_data_path("bura")).expanduser()
    except RuntimeError:
        raise Failure("This user has no home folder. Set BURA_DATA (--data).") from None


def try_lock(file: IO[str]) -> bool:
    """The system releases the lock when its holders exit, even if they are killed."""
    try:
        fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
    except BlockingIOError:
        return False
    return True


@contextmanager
def locked(folder: Path) -> Iterator[None]:
    try:
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        _check_space(folder)
        lock = open(folder / "lock", "a", opener=open_privately)  # noqa: SIM115
    except OSError as error:
        raise CannotStart(f"Cannot use {folder} as the data folder: {error.strerror}.") from None
    with lock:
        if not try_lock(lock):
            raise CannotStart(f"Another bura up is already using {folder}. Stop it, or use --data.")
        for pattern in _OWN_FILES:
            for path in folder.glob(pattern):
                make_private(path)
        yield


def _check_space(folder: Path) -> None:
    """On a full disk Redis could not even log why it stopped. Only a write meets a quota."""
    with tempfile.TemporaryFile(dir=folder) as probe:
        probe.write(os.urandom(_LEAST_FREE_BYTES))


def stored_secret(folder: Path) -> str:
    path = folder / "secret"
    if not path.exists():
        write_privately(path, secrets.token_hex(32) + "\n")
    return path.read_text(encoding="utf-8-sig").strip()


def write_privately(path: Path, text: str) -> None:
    """Replaces the file atomically, with one that only its owner can read."""
    temporary = path.with_name(path.name + ".new")
    descriptor = open_privately(temporary, os.O_WRONLY | os.O_CREAT | os.O_TRUNC)
    try:
        with os.fdopen(descriptor, "w", encoding="utf-8") as file:
            file.write(text)
            file.flush()
            os.fsync(file.fileno())
    except OSError as error:
        temporary.unlink()
        raise OSError(error.errno, error.strerror, str(path)) from None
    temporary.replace(path)


def running_address(folder: Path) -> str | None:
    """Where the stack that holds this folder serves, if one does."""
    try:
        with (folder / "lock").open() as lock:
            return None if try_lock(lock) else (folder / "address").read_text().strip()
    except OSError:
        return None
