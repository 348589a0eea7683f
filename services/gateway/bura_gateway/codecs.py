"""Decoding requests from gzip, and from JSON or binary, and saying what is wrong with a bad one."""

import re
import zlib
from typing import Any

from connectrpc.codec import Codec
from connectrpc.compat import google_protobuf_binary_codec, google_protobuf_json_codec
from connectrpc.compression.gzip import GzipCompression
from connectrpc.errors import ConnectError
from google.protobuf.json_format import ParseError
from google.protobuf.message import DecodeError, Message

from bura_gateway.errors import from_refused
from bura_serving.refusals import Reason, Refused
from bura_serving.server import TRANSPORT_MESSAGE_BYTES

_MAX_CAUSE_LENGTH = 300
_MOST_JSON_VALUES = 3000
_MOST_GZIP_MEMBERS = 16
_JSON_STRING = re.compile(rb'"(?:[^"\\]++|\\.)*+"?', re.S)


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
                raise _too_large(f"A message has at most {most:,} bytes, unzipped.")
            if data and not member.eof:
                raise EOFError("the gzip data is cut short")
            if not (data := member.unused_data):
                return b"".join(parts)
        raise _too_large(f"A gzipped message has at most {_MOST_GZIP_MEMBERS} members.")


class _ValidatingCodec:
    def __init__(self, codec: Codec) -> None:
        self._codec = codec

    def name(self) -> str:
        return self._codec.name()

    def encode(self, message: Message) -> bytes:
        return self._codec.encode(message)

    def decode(self, data: bytes | bytearray, message_class: type[Any]) -> Any:
        try:
            if self.name() == "json":
                _check_json_size(data)
            return self._codec.decode(bytes(data), message_class)
        except (ParseError, DecodeError, ValueError, RecursionError) as error:
            cause = " ".join(str(error).split())[:_MAX_CAUSE_LENGTH]
            cause = cause.encode(errors="replace").decode()  # JSON can hold a lone surrogate.
            sentence = f"That is not a {message_class.DESCRIPTOR.full_name} message: {cause}"
            raise from_refused(Refused(Reason.MALFORMED_REQUEST, sentence)) from None


def _check_json_size(data: bytes | bytearray) -> None:
    """Protobuf reads JSON in Python, value by value, and this is before any token or rate check."""
    if _most_values_in(data) > _MOST_JSON_VALUES and (
        data.count(b'"') - data.count(b'\\"') > 4 * _MOST_JSON_VALUES  # Too many strings to skip.
        or _most_values_in(_JSON_STRING.sub(b"", data)) > _MOST_JSON_VALUES
    ):
        raise _too_large(f"A JSON message has at most {_MOST_JSON_VALUES:,} values.")


def _too_large(sentence: str) -> ConnectError:
    return from_refused(Refused(Reason.MESSAGE_TOO_LARGE, sentence, retry_after=1))


def _most_values_in(data: bytes | bytearray) -> int:
    return data.count(b",") + data.count(b"}")


CODECS: list[Codec] = [
    _ValidatingCodec(google_protobuf_binary_codec()),
    # A misspelt field would otherwise be dropped, and the call would quietly do something else.
    _ValidatingCodec(google_protobuf_json_codec(ignore_unknown_fields=False)),
]
