"""Between gzip or JSON and the bytes that the services take, saying why bad input fails."""

import re
import zlib
from typing import Any, NamedTuple

from connectrpc.codec import Codec
from connectrpc.compat import google_protobuf_json_codec
from connectrpc.compression.gzip import GzipCompression
from google.protobuf.json_format import ParseError
from google.protobuf.message import Message

from bura_gateway.errors import from_refused
from bura_serving.refusals import Reason, Refused
from bura_serving.server import TRANSPORT_MESSAGE_BYTES

_MAX_CAUSE_LENGTH = 300
_MOST_JSON_VALUES = 3000
_MOST_GZIP_MEMBERS = 16
_JSON_STRING = re.compile(rb'"(?:[^"\\]++|\\.)*+"?', re.S)
# A misspelt field would otherwise be dropped, and the call would quietly do something else.
_PROTO_JSON = google_protobuf_json_codec(ignore_unknown_fields=False)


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
                raise from_refused(_too_large(f"A message has at most {most:,} bytes, unzipped."))
            if data and not member.eof:
                raise EOFError("the gzip data is cut short")
            if not (data := member.unused_data):
                return b"".join(parts)
        raise from_refused(_too_large(f"Gzipped data has at most {_MOST_GZIP_MEMBERS} members."))


class Serialized(NamedTuple):
    """A response as the service sent it."""

    data: bytes
    kind: type[Message]


class _BinaryCodec:
    """Passes bytes through unparsed. The service refuses those that are no message."""

    def name(self) -> str:
        return "proto"

    def encode(self, message: Serialized) -> bytes:
        return message.data

    def decode(self, data: bytes | bytearray, message_class: type[Any]) -> Any:
        return bytes(data)


class _JsonCodec:
    def name(self) -> str:
        return "json"

    def encode(self, message: Serialized) -> bytes:
        return to_json(*message)

    def decode(self, data: bytes | bytearray, message_class: type[Any]) -> Any:
        try:
            return from_json(bytes(data), message_class)
        except Refused as refused:
            raise from_refused(refused) from None


BINARY: Codec = _BinaryCodec()
JSON: Codec = _JsonCodec()


def to_json(data: bytes, kind: type[Message]) -> bytes:
    return _PROTO_JSON.encode(kind.FromString(data))


def from_json(text: bytes, kind: type[Message]) -> bytes:
    _check_json_size(text)
    try:
        message: Message = _PROTO_JSON.decode(text, kind)
    except (ParseError, ValueError, RecursionError) as error:
        cause = " ".join(str(error).split())[:_MAX_CAUSE_LENGTH]
        cause = cause.encode(errors="replace").decode()  # JSON can hold a lone surrogate.
        sentence = f"That is not a {kind.DESCRIPTOR.full_name} message: {cause}"
        raise Refused(Reason.MALFORMED_REQUEST, sentence) from None
    return message.SerializeToString()


def _check_json_size(data: bytes) -> None:
    """Protobuf reads JSON in Python, value by value, and this is before any token or rate check."""
    if _most_values_in(data) > _MOST_JSON_VALUES and (
        data.count(b'"') - data.count(b'\\"') > 4 * _MOST_JSON_VALUES  # Too many strings to skip.
        or _most_values_in(_JSON_STRING.sub(b"", data)) > _MOST_JSON_VALUES
    ):
        raise _too_large(f"A JSON message has at most {_MOST_JSON_VALUES:,} values.")


def _too_large(sentence: str) -> Refused:
    return Refused(Reason.MESSAGE_TOO_LARGE, sentence, retry_after=1)


def _most_values_in(data: bytes) -> int:
    return data.count(b",") + data.count(b"}")
