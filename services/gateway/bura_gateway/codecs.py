"""What the Connect library needs to read and write messages. The relay converts them itself."""

import zlib
from typing import Any, NamedTuple

from connectrpc.compression.gzip import GzipCompression

from bura_gateway.errors import from_refused
from bura_gateway.proto_json import too_large
from bura_serving.calls.limits import TRANSPORT_MESSAGE_BYTES

_MOST_GZIP_MEMBERS = 16


class BoundedGzip(GzipCompression):
    """The library's takes any number of members, and copies the rest of the input for each."""

    def decompress(
        self, data: bytes | bytearray | memoryview, read_max_bytes: int | None = None
    ) -> bytes:
        room = most = read_max_bytes or TRANSPORT_MESSAGE_BYTES
        parts = []
        for _ in range(_MOST_GZIP_MEMBERS):
            member = zlib.decompressobj(wbits=31)
            parts.append(member.decompress(data, room + 1))
            if (room := room - len(parts[-1])) < 0:
                raise from_refused(too_large(f"A message has at most {most:,} bytes, unzipped."))
            if data and not member.eof:
                raise EOFError("the gzip data is cut short")
            if not (data := member.unused_data):
                return b"".join(parts)
        raise from_refused(too_large(f"Gzipped data has at most {_MOST_GZIP_MEMBERS} members."))


class Body(NamedTuple):
    """A request as it came."""

    data: bytes
    is_json: bool


class PassingCodec:
    """A codec cannot await, and converting a large message must."""

    def __init__(self, name: str) -> None:
        self._name = name

    def name(self) -> str:
        return self._name

    def encode(self, message: bytes) -> bytes:
        return message

    def decode(self, data: bytes | bytearray, message_class: type[Any]) -> Any:
        return Body(bytes(data), self._name == "json")
