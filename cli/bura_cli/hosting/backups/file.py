"""The backup file, gzipped: a line of JSON, the pieces of the database's dump, each after its
length, then a length of 0 and the SHA-256 of all that came before."""

import gzip
import hashlib
import json
import os
import struct
import sys
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from datetime import datetime
from pathlib import Path
from typing import IO, NamedTuple

from bura_cli.failure import Failure
from bura_cli.files.private_files import make_private, open_privately
from bura_cli.migration.backups.file import is_old_backup

STANDARD_OUTPUT = Path("-")

_FORMAT = 3
_LENGTH = struct.Struct(">I")
_MAX_HEADER_BYTES, _MAX_PIECE_BYTES = 2**16, 2**20
_DAMAGE = (
    *(gzip.BadGzipFile, zlib.error, struct.error, EOFError),
    *(ValueError, LookupError, TypeError, RecursionError),
)


class Origin(NamedTuple):
    store_id: str
    epoch: str
    """It changes at each restore and fresh start."""


class Header(NamedTuple):
    origin: Origin
    made: datetime


@contextmanager
def writing(path: Path, header: Header) -> Iterator[Callable[[bytes], None]]:
    """Gives the function that adds a piece."""
    digest = hashlib.sha256()

    def write(data: bytes) -> None:
        digest.update(data)
        zipped.write(data)

    first = {"bura_backup": _FORMAT, "made": header.made.isoformat(), **header.origin._asdict()}
    try:
        with _output(path) as file, gzip.GzipFile("", "wb", 1, file) as zipped:
            write(json.dumps(first).encode() + b"\n")
            yield lambda piece: write(_LENGTH.pack(len(piece)) + piece) if piece else None
            write(_LENGTH.pack(0))
            zipped.write(digest.digest())
    except OSError as error:
        raise Failure(f"Cannot write {path}: {error.strerror}.") from None


class BackupReader:
    def __init__(self, path: Path, file: IO[bytes]) -> None:
        self._path = path
        with self._explaining():
            is_gzipped = file.read(2) == b"\x1f\x8b"
            file.seek(0)
            self._file = gzip.GzipFile(fileobj=file) if is_gzipped else file
            first = json.loads(line := self._file.readline(_MAX_HEADER_BYTES))
            if first["bura_backup"] > _FORMAT:
                raise Failure(f"{path} was made by a later release. Restore it with that one.")
            origin = Origin(first["store_id"], first["epoch"])
            self.header = Header(origin, datetime.fromisoformat(first["made"]))
        self._digest = hashlib.sha256(line)

    def pieces(self) -> Iterator[bytes]:
        """It ends in `Failure` unless all of the file is sound."""
        with self._explaining():
            while length := _LENGTH.unpack(self._read(_LENGTH.size))[0]:
                if length > _MAX_PIECE_BYTES:
                    raise ValueError
                yield self._read(length)
            # Only at the end of the file does gzip check its own checksum.
            if self._file.read(self._digest.digest_size + 1) != self._digest.digest():
                raise ValueError

    def _read(self, length: int) -> bytes:
        self._digest.update(data := self._file.read(length))
        return data

    @contextmanager
    def _explaining(self) -> Iterator[None]:
        try:
            yield
        except _DAMAGE:
            raise Damaged(
                f"{self._path} is not a whole Bura backup: it is damaged, or cut short."
            ) from None
        except OSError as error:
            raise _cannot_read(self._path, error) from None


class Damaged(Failure):
    """Or it is no backup at all."""


@contextmanager
def reading(path: Path) -> Iterator[BackupReader]:
    try:
        file = path.open("rb")
    except OSError as error:
        raise _cannot_read(path, error) from None
    with file:
        yield BackupReader(path, file)


def origin_of(path: Path) -> Origin:
    with reading(path) as backup:
        return backup.header.origin


def is_from_earlier_release(path: Path) -> bool:
    try:
        origin_of(path)
    except Damaged:
        return is_old_backup(path)
    return False


def _cannot_read(path: Path, error: OSError) -> Failure:
    return Failure(f"Cannot read {path}: {error.strerror}.")


@contextmanager
def _output(path: Path) -> Iterator[IO[bytes]]:
    """An earlier file of that name stays until the new one is complete."""
    if path == STANDARD_OUTPUT:
        make_private(sys.stdout.fileno())  # The shell may have made a file, by its own umask.
        yield sys.stdout.buffer
        sys.stdout.buffer.flush()
        return
    temporary = path.parent / f"{path.name}.{os.getpid()}.new"
    descriptor = open_privately(temporary, os.O_WRONLY | os.O_CREAT | os.O_TRUNC)
    try:
        with os.fdopen(descriptor, "wb") as file:
            yield file
            file.flush()
            os.fsync(descriptor)
        temporary.replace(path)
    finally:
        temporary.unlink(missing_ok=True)
