"""The backup file: gzipped JSON Lines.

A header, a line for each key or part of one, a line for each piece of the archive's dump, and last
the SHA-256 of all those lines. Format 1 had no parts or pieces, and ended with a count of its keys.
"""

import gzip
import hashlib
import json
import os
import sys
import zlib
from base64 import b64decode, b64encode
from codecs import BOM_UTF8
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import UTC, datetime
from pathlib import Path
from typing import IO, Any, NamedTuple

from bura_cli.failure import Failure
from bura_cli.files.private_files import make_private, open_privately
from bura_serving.redis.client import FORMAT
from bura_serving.redis.copying import KINDS, KeyPart

STANDARD_OUTPUT = Path("-")

_FILE_FORMAT = 2
_MAX_LINE_BYTES = 256 * 2**20
_MAX_HEADER_BYTES = 2**16
_DAMAGE = (
    gzip.BadGzipFile,
    zlib.error,
    EOFError,
    ValueError,
    LookupError,
    TypeError,
    AttributeError,
    OverflowError,
    RecursionError,
)


class Origin(NamedTuple):
    """Which stores a backup copied. Each is empty if it was left out."""

    redis: str
    """Its witnesses, which change when it loses its data or is restored."""
    archive: str


class Contents(NamedTuple):
    made: datetime
    has_redis: bool
    has_archive: bool
    keys: int
    has_checksum: bool
    """Only a file of format 1 that was unzipped has none."""


class BackupWriter:
    def __init__(self, file: gzip.GzipFile) -> None:
        self.keys = 0
        self._file = file
        self._digest = hashlib.sha256()

    def add_header(self, has_redis: bool, has_archive: bool, origin: Origin | None) -> None:
        formats = {"bura_backup": _FILE_FORMAT, "data_format": FORMAT}
        made = datetime.now(UTC).isoformat()
        stores = {"redis": has_redis, "archive": has_archive, "origin": origin and origin._asdict()}
        self._add(formats | {"made": made} | stores)

    def add_key(self, part: KeyPart) -> None:
        self.keys += not part.start
        contents = [b64encode(each).decode() for each in part.contents]
        self._add(part._asdict() | {"contents": contents})

    def add_piece(self, piece: bytes) -> None:
        self._add({"piece": b64encode(piece).decode()})

    def add_trailer(self) -> None:
        self._add({"keys": self.keys, "sha256": self._digest.hexdigest()})

    def _add(self, entry: dict[str, Any]) -> None:
        line = json.dumps(entry).encode()
        self._digest.update(line)
        self._file.write(line + b"\n")


@contextmanager
def writing(
    path: Path, has_redis: bool, has_archive: bool, origin: Origin | None = None
) -> Iterator[BackupWriter]:
    try:
        with _output(path) as file, gzip.GzipFile("", "wb", 1, file) as zipped:
            writer = BackupWriter(zipped)
            writer.add_header(has_redis, has_archive, origin)
            yield writer
            writer.add_trailer()
    except OSError as error:
        raise Failure(f"Cannot write {path}: {error.strerror}.") from None


class BackupReader:
    """Each pass reads the file from its start, and ends in `Failure` unless all of it is sound."""

    def __init__(self, path: Path, file: IO[bytes]) -> None:
        self._path = path
        self._file = file

    def verify(self) -> Contents:
        return next(each for each in self._entries() if isinstance(each, Contents))

    def __iter__(self) -> Iterator[KeyPart | bytes]:
        """The keys, and then the pieces of the archive's dump."""
        return (each for each in self._entries() if not isinstance(each, Contents))

    def _entries(self) -> Iterator[KeyPart | bytes | Contents]:
        try:
            self._file.seek(0)
            is_gzipped = self._file.read(2) == b"\x1f\x8b"
            self._file.seek(0)
            file = gzip.GzipFile(fileobj=self._file) if is_gzipped else self._file
            lines = iter(lambda: file.readline(_MAX_LINE_BYTES), b"")
            trimmed = (line.removeprefix(BOM_UTF8).strip() for line in lines)
            yield from self._parse(filter(None, trimmed), is_gzipped)
        except _DAMAGE:
            raise Failure(
                f"{self._path} is not a whole Bura backup: it is damaged, or cut short."
            ) from None
        except OSError as error:
            raise Failure(f"Cannot read {self._path}: {error.strerror}.") from None

    def _parse(
        self, lines: Iterator[bytes], is_gzipped: bool
    ) -> Iterator[KeyPart | bytes | Contents]:
        header = json.loads(first := next(lines, b""))
        if header["bura_backup"] > _FILE_FORMAT or header["data_format"] > FORMAT:
            raise Failure(f"{self._path} was made by a later release. Restore it with that one.")
        digest, keys = hashlib.sha256(first), 0
        while "keys" not in (entry := json.loads(line := next(lines, b""))):
            digest.update(line)
            if "piece" in entry:
                yield b64decode(entry["piece"], validate=True)
            else:
                yield (part := _key_part(entry))
                keys += not part.start
        trailer: dict[str, Any] = {"keys": keys}
        if header["bura_backup"] != 1:
            trailer["sha256"] = digest.hexdigest()
        # Only at the end of the file does gzip check its own checksum.
        if entry != trailer or next(lines, None):
            raise ValueError
        yield Contents(
            datetime.fromisoformat(header["made"]),
            header.get("redis", True),
            header.get("archive", False),
            keys,
            is_gzipped or "sha256" in trailer,
        )


@contextmanager
def reading(path: Path) -> Iterator[BackupReader]:
    """The file stays open, so that a new backup of that name cannot change it between passes."""
    if path == STANDARD_OUTPUT or path.is_fifo():
        raise Failure("A restore reads its backup twice, so save it in a file first.")
    try:
        file = path.open("rb")
    except OSError as error:
        raise Failure(f"Cannot read {path}: {error.strerror}.") from None
    with file:
        yield BackupReader(path, file)


def origin_of(path: Path) -> Origin | None:
    """None if the file does not say, or cannot be read."""
    try:
        with gzip.open(path) as file:
            return Origin(**json.loads(file.readline(_MAX_HEADER_BYTES))["origin"])
    except (*_DAMAGE, OSError):
        return None


def _key_part(entry: dict[str, Any]) -> KeyPart:
    name, kind = entry["name"], entry["kind"]
    contents = [b64decode(each, validate=True) for each in entry["contents"]]
    is_paired = kind in ("hash", "zset")
    if kind not in KINDS or not name.startswith("bura:") or (is_paired and len(contents) % 2):
        raise ValueError
    return KeyPart(name, kind, int(entry["life_ms"]), contents, int(entry.get("start", 0)))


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
