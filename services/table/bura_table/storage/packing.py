"""Several log entries as one value: length-prefixed frames, compressed for an archive."""

import zlib
from collections.abc import Iterable, Iterator

from bura_table.domain.state import BODY_START, rechained


def pack_archive(entries: Iterable[bytes]) -> bytes:
    """Hashes and request digests do not compress, and are no longer needed, so they are dropped."""
    return zlib.compress(join_frames([entry[BODY_START:] for entry in entries]), 9)


def unpack_archive(packed: bytes) -> list[bytes]:
    return list(rechained(split_frames(zlib.decompress(packed))))


def join_frames(parts: list[bytes]) -> bytes:
    return b"".join([len(part).to_bytes(2) + part for part in parts])


def split_frames(data: bytes) -> Iterator[bytes]:
    start = 0
    while start < len(data):
        end = start + 2 + int.from_bytes(data[start : start + 2])
        yield data[start + 2 : end]
        start = end
