"""Several log entries as one value: length-prefixed frames, compressed once the match is over."""

import zlib
from collections.abc import Callable, Iterable, Iterator

from bura_table.domain.events import DETAILS_START
from bura_table.domain.setup import renamed
from bura_table.domain.state import BODY_START, BrokenLog, rechained


def frames_of(entries: Iterable[bytes]) -> bytes:
    """Hashes and request digests do not compress, and are no longer needed, so they are dropped."""
    return join_frames([entry[BODY_START:] for entry in entries])


def entries_in(frames: bytes) -> Iterator[bytes]:
    return rechained(split_frames(frames))


def compressed(frames: bytes) -> bytes:
    return zlib.compress(frames, 9)


def decompressed(packed: bytes) -> bytes:
    try:
        return zlib.decompress(packed)
    except zlib.error:
        raise BrokenLog("the packed log does not decompress") from None


def with_names(frames: bytes, name_of: Callable[[int, str], str | None]) -> bytes:
    """See `renamed`. Only the first event has names."""
    opening = next(split_frames(frames), b"")
    try:
        edited = opening[:DETAILS_START] + renamed(opening[DETAILS_START:], name_of)
    except (ValueError, LookupError, TypeError):
        raise BrokenLog("the log does not start with the table's opening") from None
    return join_frames([edited]) + frames[2 + len(opening) :]


def join_frames(parts: list[bytes]) -> bytes:
    return b"".join([len(part).to_bytes(2) + part for part in parts])


def split_frames(data: bytes) -> Iterator[bytes]:
    start = 0
    while start < len(data):
        end = start + 2 + int.from_bytes(data[start : start + 2])
        yield data[start + 2 : end]
        start = end
