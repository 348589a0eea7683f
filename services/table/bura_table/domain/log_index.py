"""An index of a log, by which a request id or a position is found without reading the log."""

import struct
import zlib
from collections.abc import Sequence
from typing import NamedTuple

_MARK = struct.Struct(">8sI8sI")
_MARKS_PER_CHUNK = 32


class Mark(NamedTuple):
    """What the index keeps of one entry."""

    request: bytes
    version: int
    tag: str
    checksum: int
    """Of the event's details."""

    def is_of(self, details: bytes) -> bool:
        return self.checksum == zlib.crc32(details)


def packed_mark(request: bytes, version: int, tag: str, details: bytes) -> bytes:
    return _MARK.pack(request, version, bytes.fromhex(tag), zlib.crc32(details))


class LogIndex(NamedTuple):
    """Immutable. Successive states share its full chunks, so a history's memory is linear."""

    chunks: tuple[bytes, ...] = ()
    tail: bytes = b""

    @classmethod
    def of(cls, marks: Sequence[bytes]) -> "LogIndex":
        full = len(marks) - len(marks) % _MARKS_PER_CHUNK
        starts = range(0, full, _MARKS_PER_CHUNK)
        chunks = tuple([b"".join(marks[start : start + _MARKS_PER_CHUNK]) for start in starts])
        return cls(chunks, b"".join(marks[full:]))

    @property
    def length(self) -> int:
        return len(self.chunks) * _MARKS_PER_CHUNK + len(self.tail) // _MARK.size

    def plus(self, mark: bytes) -> "LogIndex":
        tail = self.tail + mark
        if len(tail) < _MARKS_PER_CHUNK * _MARK.size:
            return LogIndex(self.chunks, tail)
        return LogIndex((*self.chunks, tail))

    def first(self, count: int) -> "LogIndex":
        number, rest = divmod(count, _MARKS_PER_CHUNK)
        return LogIndex(self.chunks[:number], self._chunk(number)[: rest * _MARK.size])

    def mark(self, index: int) -> Mark:
        number, rest = divmod(index, _MARKS_PER_CHUNK)
        request, version, tag, checksum = _MARK.unpack_from(self._chunk(number), rest * _MARK.size)
        return Mark(request, version, tag.hex(), checksum)

    def index_of_request(self, digest: bytes) -> int | None:
        for number, chunk in enumerate((*self.chunks, self.tail)):
            offset = chunk.find(digest)
            while offset > 0 and offset % _MARK.size:
                offset = chunk.find(digest, offset + 1)
            if offset >= 0:
                return number * _MARKS_PER_CHUNK + offset // _MARK.size
        return None

    def index_of_position(self, version: int, tag: str) -> int | None:
        """Of the entry that led to it. Entries that are not game events put it past `version`."""
        index = version
        while index < self.length:
            mark = self.mark(index)
            if mark.version == version:
                return index if mark.tag == tag else None
            index += version - mark.version
        return None

    def _chunk(self, number: int) -> bytes:
        return self.chunks[number] if number < len(self.chunks) else self.tail
