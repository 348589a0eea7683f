"""Several log entries as one value: news for other replicas, or a finished table's archive."""

import zlib
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from bura_table.domain.state import BODY_START, TableState, relinked


class NewEntries(NamedTuple):
    log_length: int
    """With them included."""
    entries: list[bytes]


class NewPresence(NamedTuple):
    connected: int
    """Seats, as a bit mask."""


class NewChat(NamedTuple):
    """It is read from storage."""


def pack_news(steps: list[TableState]) -> bytes:
    return b"E" + steps[-1].length.to_bytes(4) + _joined([step.entry for step in steps])


def unpack_news(message: bytes) -> NewEntries | NewPresence | NewChat | None:
    """None for news that only a later release understands."""
    if message.startswith(b"E"):
        return NewEntries(int.from_bytes(message[1:5]), list(_split(message[5:])))
    if message.startswith(b"P"):
        return NewPresence(message[1])
    return NewChat() if message == b"C" else None


def pack_archive(entries: Iterable[bytes]) -> bytes:
    """Hashes and request digests do not compress, and are no longer needed, so they are dropped."""
    return zlib.compress(_joined([entry[BODY_START:] for entry in entries]), 9)


def unpack_archive(packed: bytes) -> list[bytes]:
    return list(relinked(_split(zlib.decompress(packed))))


def _joined(parts: list[bytes]) -> bytes:
    return b"".join([len(part).to_bytes(2) + part for part in parts])


def _split(data: bytes) -> Iterator[bytes]:
    start = 0
    while start < len(data):
        end = start + 2 + int.from_bytes(data[start : start + 2])
        yield data[start + 2 : end]
        start = end
