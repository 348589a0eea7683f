"""Finding the records in whatever the service exports."""

import json
from collections.abc import Iterator
from typing import Any, NamedTuple, TextIO

from bura_cli.files.json_stream import MAX_VALUE_CHARACTERS, JsonStream, TooLong, Unreadable
from bura_rules.json_faults import FENCE
from bura_rules.replay import BadRecord

_NOT_AN_OBJECT = "A record must be a JSON object."
_ONLY_A_SUMMARY = (
    "This lists a match without its record. "
    "bura download and bura admin results --records give records."
)
_ONLY_A_PIECE = "This is a piece of a download. Join the pieces first, as jq -j .text does."
_HEAD_OF_A_DOWNLOAD = {"format", "made_at", "account"}
_LEVELS_OF_A_DOWNLOAD = 2
"""Its longest lists are this deep, as `trainer.progress` is."""


class Found(NamedTuple):
    line: int
    record: dict[str, Any] | BadRecord | None
    """None for a match whose record the service does not have."""
    is_listed: bool = False
    """Whether it is in a JSON list, where a line's number may not tell it from the others."""


def records_in(text: TextIO, is_json_lines: bool) -> Iterator[Found]:
    """Goes on past a bad line, but not past a fault in JSON that spans lines."""
    stream, is_first = JsonStream(text), True
    while stream.next_document():
        start = stream.line
        if is_first:
            stream.spans_lines = _starts_long_document(stream.rest_of_line(), is_json_lines)
        try:
            yield from _in_document(stream)
        except Unreadable as error:
            is_next_record = stream.line > start and stream.column == 1 and stream.peek() == "{"
            yield _fault(start if is_next_record else error.line, str(error))
            if not is_next_record:
                if stream.spans_lines or isinstance(error, TooLong):
                    return
                stream.skip_line()
        is_first = False


def _starts_long_document(line: str, is_json_lines: bool) -> bool:
    """Among JSON Lines, it takes more than an unfinished line, which may just be a bad one."""
    if _is_json(line):
        return False
    if not is_json_lines or line in ("{", "[") or line.startswith(FENCE):
        return True
    if line.startswith("[{"):
        return line.endswith(("{", "[", ","))
    return line.endswith(",") and _is_json(line[:-1] + "}")


def _is_json(text: str) -> bool:
    try:
        json.loads(text, strict=False)
    except (ValueError, RecursionError):
        return False
    return True


def _in_document(stream: JsonStream) -> Iterator[Found]:
    if stream.peek() != "[":
        yield from _in_item(stream)
        return
    for _ in stream.items():
        yield from (found._replace(is_listed=True) for found in _in_item(stream))


def _in_item(stream: JsonStream) -> Iterator[Found]:
    opening, line, start = stream.peek(), stream.line, stream.offset
    if opening != "{":
        if not (isinstance(value := stream.value(), str) and value.startswith("{")):
            raise Unreadable(line, _NOT_AN_OBJECT)
        yield from _unwrapped({"record_json": value}, line)  # As jq prints it without -r.
        return
    members: dict[str, Any] = {}
    is_download = False
    for key in stream.keys():  # noqa: SIM118
        if key == "matches" and stream.peek() == "[" and not _is_record(members):
            for _ in stream.items():
                if stream.peek() == "{":
                    is_download = True
                    yield from _listed(stream)
                else:
                    stream.value()
        elif is_download:
            stream.skip(_LEVELS_OF_A_DOWNLOAD)
        else:
            members[key] = stream.value()
            if stream.offset - start > MAX_VALUE_CHARACTERS:
                raise TooLong(line)
            is_download = members.keys() >= _HEAD_OF_A_DOWNLOAD and not _is_record(members)
    if not is_download:
        yield from _unwrapped(members, line)


def _listed(stream: JsonStream) -> Iterator[Found]:
    line, match = stream.line, stream.value()
    assert isinstance(match, dict)
    return (found._replace(is_listed=True) for found in _unwrapped(match, line))


def _unwrapped(value: dict[str, Any], line: int) -> Iterator[Found]:
    """From a webhook's body, a line of results, a download's match, or an RPC's response."""
    if not _is_record(value) and isinstance(value.get("data"), dict):
        value = value["data"]
    if _is_record(value):
        yield Found(line, value)
    elif text := value.get("record_json") or value.get("recordJson"):
        is_json = isinstance(text, str) and _is_json(text)
        yield _record(json.loads(text, strict=False) if is_json else text, line)
    elif "record" in value or value.get("skipped_table_id") or value.get("skippedTableId"):
        yield _record(value.get("record"), line)
    elif value.get("match") or value.get("table"):
        yield _fault(line, _ONLY_A_SUMMARY)
    elif value.keys() == {"text"}:
        yield _fault(line, _ONLY_A_PIECE)
    elif "cursor" not in value:  # With nothing but that, it is a heartbeat of the results.
        yield Found(line, value)


def _record(value: object, line: int) -> Found:
    if value is None or isinstance(value, dict):
        return Found(line, value or None)
    return _fault(line, _NOT_AN_OBJECT)


def _is_record(value: dict[str, Any]) -> bool:
    return any(key.strip().lower() in ("variant", "hands") for key in value)


def _fault(line: int, sentence: str) -> Found:
    return Found(line, BadRecord(0, 0, sentence))
