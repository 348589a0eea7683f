"""Building serialized messages out of serialized parts.

Protobuf parses two concatenated messages of one type as their merge. So a part that recurs is
serialized once, and after that costs no more than copying its bytes.
"""

from collections.abc import Callable
from functools import lru_cache

from google.protobuf.message import Message

_VARINT, _LENGTH_DELIMITED = 0, 2


def nesting(kind: type[Message], field: str) -> Callable[[bytes], bytes]:
    """A function that wraps a serialized message as that field of `kind`, or as one element.

    It does the same for an encoded string.
    """
    tag = _tag(kind, field, _LENGTH_DELIMITED)
    return lambda message: tag + _varint(len(message)) + message


def numbering(kind: type[Message], field: str) -> Callable[[int], bytes]:
    """A function that serializes an unsigned number as that field of `kind`."""
    tag = _tag(kind, field, _VARINT)
    return lambda number: tag + _varint(number)


def _tag(kind: type[Message], field: str, wire_type: int) -> bytes:
    return _varint(kind.DESCRIPTOR.fields_by_name[field].number << 3 | wire_type)


@lru_cache(maxsize=8192)
def _varint(number: int) -> bytes:
    return (
        bytes([number]) if number < 0x80 else bytes([number & 0x7F | 0x80]) + _varint(number >> 7)
    )
