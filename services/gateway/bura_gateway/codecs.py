"""Decoding requests from JSON or binary, and saying what is wrong with a bad one."""

import re
from typing import Any

from connectrpc.codec import Codec
from connectrpc.compat import google_protobuf_binary_codec, google_protobuf_json_codec
from google.protobuf.json_format import ParseError
from google.protobuf.message import DecodeError, Message

from bura_gateway.errors import from_refused
from bura_serving.refusals import Reason, Refused

_MAX_CAUSE_LENGTH = 300
_MOST_JSON_VALUES = 3000
_JSON_STRING = re.compile(rb'"(?:[^"\\]++|\\.)*+"?', re.S)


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
    if _most_values_in(data) > _MOST_JSON_VALUES < _most_values_in(_JSON_STRING.sub(b"", data)):
        sentence = f"A JSON message has at most {_MOST_JSON_VALUES:,} values."
        raise from_refused(Refused(Reason.MESSAGE_TOO_LARGE, sentence, retry_after=1))


def _most_values_in(data: bytes | bytearray) -> int:
    return data.count(b",") + data.count(b"}")


CODECS: list[Codec] = [
    _ValidatingCodec(google_protobuf_binary_codec()),
    # A misspelt field would otherwise be dropped, and the call would quietly do something else.
    _ValidatingCodec(google_protobuf_json_codec(ignore_unknown_fields=False)),
]
