"""The file: gzipped JSON Lines.

A header, a line for each key or part of one, a line for each piece of the archive's dump, and last
the SHA-256 of all those lines. Format 1 had no parts or pieces, and ended with a count of its keys.
"""

import gzip
import hashlib
import json
import os
import zlib
from base64 import b64decode, b64encode
from codecs import BOM_UTF8
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import UTC, datetime
from pathlib import Path
from typing import IO, Any, NamedTuple

from bura_cli.failure import Failure
from bura_cli.files.private_files import open_privately

KINDS = ("string", "list", "hash", "set", "zset")

_FILE_FORMAT, _DATA_FORMAT = 2, 1
_MAX_HEADER_BYTES, _MAX_LINE_BYTES = 2**16, 256 * 2**20
_DAMAGE = (
    *(gzip.BadGzipFile, zlib.error, EOFError, ValueError, LookupError),
    *(TypeError, AttributeError, OverflowError, RecursionError),
)


class KeyPart(NamedTuple):
    """A key, or one page of a long one."""

    name: str
    kind: str
    life_ms: int
    """The TTL: negative for a key that does not expire."""
    contents: list[bytes]
    start: int = 0
    """How many of the key's elements came in earlier parts."""


class Contents(NamedTuple):
    made: datetime
    has_redis: bool
    has_archive: bool
    keys: int
    has_checksum: bool
    """Only a file of format 1 that was unzipped has none."""


class Writer:
    def __init__(self, file: gzip.GzipFile) -> None:
        self.keys = 0
        self._file = file
        self._digest = hashlib.sha256()

    def add_header(self, has_archive: bool) -> None:
        formats = {"bura_backup": _FILE_FORMAT, "data_format": _DATA_FORMAT}
        made = datetime.now(UTC).isoformat()
        self._add(formats | {"made": made, "redis": True, "archive": has_archive})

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
def writing(path: Path, has_archive: bool) -> Iterator[Writer]:
    """The file has its name only once it is whole and synced."""
    temporary = path.with_name(f"{path.name}.new")
    try:
        with open(temporary, "wb", opener=open_privately) as file:
            with gzip.GzipFile("", "wb", 1, file) as zipped:
                (writer := Writer(zipped)).add_header(has_archive)
                yield writer
                writer.add_trailer()
            file.flush()
            os.fsync(file.fileno())
        temporary.replace(path)
    except OSError as error:
        raise Failure(f"Cannot write {path}: {error.strerror}. Nothing was migrated.") from None
    finally:
        if temporary.exists():
            temporary.unlink()


class Reader:
    """Each pass reads the file from its start, and ends in `Failure` unless all of it is sound."""

    def __init__(self, path: Path, file: IO[bytes]) -> None:
        self.path = path
        self._file = file

    def verify(self) -> Contents:
        return next(each for each in self._entries() if isinstance(each, Contents))

    def keys(self) -> Iterator[KeyPart]:
        return (each for each in self._entries() if isinstance(each, KeyPart))

    def dump(self) -> Iterator[bytes]:
        return (each for each in self._entries() if isinstance(each, bytes))

    def _entries(self) -> Iterator[KeyPart | bytes | Contents]:
        try:
            yield from _parse(*_lines(self._file, _MAX_LINE_BYTES))
        except _DAMAGE:
            raise Failure(
                f"{self.path} is not a whole Bura backup: it is damaged, or cut short."
            ) from None
        except OSError as error:
            raise Failure(f"Cannot read {self.path}: {error.strerror}.") from None


@contextmanager
def reading(path: Path) -> Iterator[Reader]:
    """The file stays open, so that a new backup of that name cannot change it between passes."""
    try:
        file = path.open("rb")
    except OSError as error:
        raise Failure(f"Cannot read {path}: {error.strerror}.") from None
    with file:
        yield Reader(path, file)


def is_old_backup(path: Path) -> bool:
    try:
        with path.open("rb") as file:
            lines, _ = _lines(file, _MAX_HEADER_BYTES)
            return bool(json.loads(next(lines, b""))["bura_backup"] <= _FILE_FORMAT)
    except (*_DAMAGE, OSError):
        return False


def _lines(file: IO[bytes], longest: int) -> tuple[Iterator[bytes], bool]:
    """And whether the file is gzipped."""
    file.seek(0)
    is_gzipped = file.read(2) == b"\x1f\x8b"
    file.seek(0)
    text = gzip.GzipFile(fileobj=file) if is_gzipped else file
    lines = iter(lambda: text.readline(longest), b"")
    return filter(None, (line.removeprefix(BOM_UTF8).strip() for line in lines)), is_gzipped


def _parse(lines: Iterator[bytes], is_gzipped: bool) -> Iterator[KeyPart | bytes | Contents]:
    header = json.loads(first := next(lines, b""))
    if header["bura_backup"] > _FILE_FORMAT or header["data_format"] > _DATA_FORMAT:
        raise ValueError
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


def _key_part(entry: dict[str, Any]) -> KeyPart:
    name, kind = entry["name"], entry["kind"]
    contents = [b64decode(each, validate=True) for each in entry["contents"]]
    is_paired = kind in ("hash", "zset")
    if kind not in KINDS or not name.startswith("bura:") or (is_paired and len(contents) % 2):
        raise ValueError
    return KeyPart(name, kind, int(entry["life_ms"]), contents, int(entry.get("start", 0)))
