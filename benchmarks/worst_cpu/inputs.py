"""From a request, others that are just past each of its limits, and as far past as will arrive."""

from collections.abc import Iterator
from typing import Any

from google.protobuf.descriptor import FieldDescriptor

from bura_serving.calls.limits import MAX_MESSAGE_BYTES
from bura_serving.server import TRANSPORT_MESSAGE_BYTES

LONGEST = {
    **dict.fromkeys(("name", "label", "account"), 40),
    **dict.fromkeys(("password", "new_password"), 256),
    **dict.fromkeys(("text", "note"), 300),
    **dict.fromkeys(("reason", "notice"), 200),
    **dict.fromkeys(("partner_code", "client_seed"), 64),
    "request_id": 128,
}
Path = tuple[str, ...]

_ROOM_FOR_THE_REST = 4000
_DEEPEST = 3


def costly_text(length: int) -> str:
    """Normalising it takes time that grows with the square of its length."""
    return "x" + "\u0301" * (length // 2) + "\u0316" * (length - 1 - length // 2)


def oversized(kind: Any, prefix: Path = ()) -> Iterator[tuple[Path, int]]:
    """Each field of a message type that has no fixed size, with the lengths to try."""
    for field in kind.fields:
        path = (*prefix, field.name)
        if field.is_repeated or field.type in (field.TYPE_STRING, field.TYPE_BYTES):
            if field.name in LONGEST:
                yield path, LONGEST[field.name] + 1
            for size in (MAX_MESSAGE_BYTES, TRANSPORT_MESSAGE_BYTES):
                yield path, (size - _ROOM_FOR_THE_REST) // 2
        elif field.message_type and len(path) < _DEEPEST:
            yield from oversized(field.message_type, path)


def fill(request: Any, path: Path, length: int) -> None:
    for name in path[:-1]:
        request = getattr(request, name)
    field, value = request.DESCRIPTOR.fields_by_name[path[-1]], getattr(request, path[-1])
    if field.is_repeated and field.type == FieldDescriptor.TYPE_STRING:
        value.extend([""] * length)
    elif field.is_repeated:
        value.extend([type(value.add())() if field.message_type else 1] * length)
    elif field.type == FieldDescriptor.TYPE_BYTES:
        setattr(request, field.name, bytes(length))
    else:
        setattr(request, field.name, costly_text(length))
