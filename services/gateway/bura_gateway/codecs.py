"""Decoding requests from JSON or binary, and saying what is wrong with a bad one."""

from typing import Any

from connectrpc.codec import Codec
from connectrpc.compat import google_protobuf_binary_codec, google_protobuf_json_codec
from google.protobuf.json_format import ParseError
from google.protobuf.message import DecodeError, Message

from bura_gateway.errors import from_refused
from bura_serving.refusals import Reason, Refused

_MAX_CAUSE_LENGTH = 300


class _ValidatingCodec:
    def __init__(self, codec: Codec) -> None:
        self._codec = codec

    def name(self) -> str:
        return self._codec.name()

    def encode(self, message: Message) -> bytes:
        return self._codec.encode(message)

    def decode(self, data: bytes | bytearray, message_class: type[Any]) -> Any:
        try:
            return self._codec.decode(bytes(data), message_class)
        except (ParseError, DecodeError, ValueError, RecursionError) as error:
            cause = " ".join(str(error).split())[:_MAX_CAUSE_LENGTH]
            cause = cause.encode(errors="replace").decode()  # JSON can hold a lone surrogate.
            sentence = f"That is not a {message_class.DESCRIPTOR.full_name} message: {cause}"
            raise from_refused(Refused(Reason.MALFORMED_REQUEST, sentence)) from None


CODECS: list[Codec] = [
    _ValidatingCodec(google_protobuf_binary_codec()),
    # A misspelt field would otherwise be dropped, and the call would quietly do something else.
    _ValidatingCodec(google_protobuf_json_codec(ignore_unknown_fields=False)),
]
