"""The bytes of a dump: checksummed frames, each of some JSON and the binary values it refers to.

The first frame gives the schema's revision and the time, each next one some rows of one table, and
the last the count of rows in every table.
"""

import io
import json
import struct
import zlib
from collections.abc import Iterator, Sequence
from typing import Any

from bura_serving.refusals import Reason, Refused

_HEADER = struct.Struct(">III")  # The lengths of the two parts, and their CRC-32.
_MAX_FRAME_BYTES = 64 * 1024 * 1024


def frame(content: dict[str, Any]) -> bytes:
    """Each `bytes` in the content is written after the JSON, where {"#": length} stands for it."""
    blobs: list[bytes] = []

    def set_aside(blob: bytes) -> dict[str, int]:
        blobs.append(blob)
        return {"#": len(blob)}

    text = zlib.compress(json.dumps(content, separators=(",", ":"), default=set_aside).encode(), 1)
    body = b"".join([text, *blobs])
    return _HEADER.pack(len(text), len(body) - len(text), zlib.crc32(body)) + body


def row_frames(table: str, columns: Sequence[str], rows: Sequence[Any]) -> Iterator[bytes]:
    whole = frame({"table": table, "columns": columns, "rows": [tuple(row) for row in rows]})
    if len(whole) <= _MAX_FRAME_BYTES or len(rows) == 1:
        yield whole
    else:
        yield from row_frames(table, columns, rows[: len(rows) // 2])
        yield from row_frames(table, columns, rows[len(rows) // 2 :])


class FrameReader:
    def __init__(self) -> None:
        self._unread = bytearray()

    @property
    def is_mid_frame(self) -> bool:
        return bool(self._unread)

    def feed(self, piece: bytes) -> Iterator[dict[str, Any]]:
        self._unread += piece
        while len(self._unread) >= _HEADER.size:
            text_length, blobs_length, checksum = _HEADER.unpack_from(self._unread)
            end = _HEADER.size + text_length + blobs_length
            if end > _MAX_FRAME_BYTES:
                raise bad_dump("is damaged")
            if len(self._unread) < end:
                return
            body = bytes(self._unread[_HEADER.size : end])
            del self._unread[:end]
            if zlib.crc32(body) != checksum:
                raise bad_dump("is damaged")
            yield _content(body[:text_length], io.BytesIO(body[text_length:]))


def _content(text: bytes, blobs: io.BytesIO) -> dict[str, Any]:
    try:
        content = json.loads(
            zlib.decompressobj().decompress(text, _MAX_FRAME_BYTES),
            object_hook=lambda found: blobs.read(found["#"]) if "#" in found else found,
        )
        return dict(content)
    except (zlib.error, ValueError, TypeError):
        raise bad_dump("is damaged") from None


def bad_dump(fault: str) -> Refused:
    return Refused(Reason.MALFORMED_REQUEST, f"The backup {fault}.")
