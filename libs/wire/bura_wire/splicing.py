"""Building serialized messages out of serialized parts.

Protobuf parses two concatenated messages of one type as their merge. So a part that recurs is
serialized once, and after that costs no more than copying its bytes.
"""

from collections.abc import Callable
from functools import lru_cache

from google.protobuf.message import Message

_LENGTH_DELIMITED = 2


def nesting(kind: type[Message], field: str) -> Callable[[bytes], bytes]:
    """A function that wraps a serialized message as that field of `kind`, or as one element."""
    tag = _varint(kind.DESCRIPTOR.fields_by_name[field].number << 3 | _LENGTH_DELIMITED)
    return lambda message: tag + _varint(len(message)) + message


@lru_cache(maxsize=8192)
def _varint(number: int) -> bytes:
    return (
        bytes([number]) if number < 0x80 else bytes([number & 0x7F | 0x80]) + _varint(number >> 7)
    )
