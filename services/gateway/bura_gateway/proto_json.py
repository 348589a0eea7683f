"""Between JSON and protobuf's bytes. The library converts in Python, value by value, so it is given
a large message piece by piece, at the pace that its caller's budget allows."""

import json
import re
from collections.abc import Iterator
from typing import Any

from google.protobuf.json_format import MessageToDict, Parse, ParseDict, ParseError
from google.protobuf.message import Message

from bura_serving.refusals import Reason, Refused
from bura_serving.runtime.slicing import at_callers_pace

_MAX_CAUSE_LENGTH = 300
_MOST_VALUES = 3000
_PIECE_VALUES = 50
"""More than any move has."""
_PIECE_BYTES = 1024
_STRING = re.compile(rb'"(?:[^"\\]++|\\.)*+"?', re.S)

_dumps = json.JSONEncoder(separators=(",", ":")).encode


async def to_json(data: bytes, kind: type[Message]) -> str:
    pieces = _printing(kind.FromString(data))
    return "".join(pieces if len(data) <= _PIECE_BYTES else await at_callers_pace(pieces))


async def from_json(text: bytes, kind: type[Message]) -> bytes:
    """It refuses unknown fields, or a call with a misspelt one would do something else."""
    message = kind()
    try:
        if _has_more_values(text, _PIECE_VALUES):
            if _has_more_values(text, _MOST_VALUES):
                raise too_large(f"A JSON message has at most {_MOST_VALUES:,} values.")
            await at_callers_pace(_parsing(json.loads(text.decode()), message))
        else:
            Parse(text, message)
    except (ParseError, ValueError, TypeError, RecursionError) as error:
        cause = " ".join(str(error)[: 2 * _MAX_CAUSE_LENGTH].split())[:_MAX_CAUSE_LENGTH]
        cause = cause.encode(errors="replace").decode()  # JSON can hold a lone surrogate.
        sentence = f"That is not a {kind.DESCRIPTOR.full_name} message: {cause}"
        raise Refused(Reason.MALFORMED_REQUEST, sentence) from None
    return message.SerializeToString()


def too_large(sentence: str) -> Refused:
    return Refused(Reason.MESSAGE_TOO_LARGE, sentence, retry_after=1)


def _printing(message: Message) -> Iterator[str]:
    """Empties the message."""
    if message.ByteSize() <= _PIECE_BYTES:
        yield _dumps(MessageToDict(message))
        return
    comma = ""
    yield "{"
    for field, value in message.ListFields():
        if _holds_objects(field):
            yield f'{comma}"{field.json_name}":' + "[" * field.is_repeated
            for index, each in enumerate(value if field.is_repeated else [value]):
                yield "," * bool(index)
                yield from _printing(each)
            yield "]" * field.is_repeated
            message.ClearField(field.name)
            comma = ","
    rest = _dumps(MessageToDict(message))[1:]
    yield rest if rest == "}" else comma + rest


def _parsing(values: Any, message: Message) -> Iterator[None]:
    if not isinstance(values, dict):
        raise ParseError(f"a {message.DESCRIPTOR.name} is a JSON object")
    fields = {name: f for f in message.DESCRIPTOR.fields for name in (f.name, f.json_name)}
    nested = {
        name: value
        for name, value in values.items()
        if (field := fields.get(name)) and isinstance(value, list if field.is_repeated else dict)
    }
    ParseDict(values | {name: type(value)() for name, value in nested.items()}, message)
    yield
    for name, value in nested.items():
        field = fields[name]
        inner = getattr(message, field.name)
        if not field.is_repeated:
            yield from _parsing(value, inner)
            continue
        for each in value:
            if _holds_objects(field):
                yield from _parsing(each, inner.add())
            else:
                message.MergeFrom(ParseDict({name: [each]}, type(message)()))
                yield


def _holds_objects(field: Any) -> bool:
    """Maps and the well-known types have forms of their own in JSON."""
    kind = field.message_type
    return bool(kind and kind.full_name.startswith("bura.") and not kind.GetOptions().map_entry)


def _has_more_values(text: bytes, most: int) -> bool:
    return _most_values_in(text) > most and (
        text.count(b'"') - text.count(b'\\"') > 4 * most  # Too many strings to skip.
        or _most_values_in(_STRING.sub(b"", text)) > most
    )


def _most_values_in(text: bytes) -> int:
    return text.count(b",") + text.count(b"}")
