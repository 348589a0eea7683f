"""Reading files of match records, however they were saved."""

import io
import json
import sys
from collections.abc import Iterator
from contextlib import ExitStack
from pathlib import Path
from typing import NamedTuple, TextIO, cast

from bura_cli.failure import Failure
from bura_rules.replay import BadRecord, Replay, replay

MAX_RECORD_CHARACTERS = 10_000_000

_BLANKS = " \t\r\n\ufeff\u00a0\x1a"
_TOO_LONG = BadRecord(0, 0, f"A record has at most {MAX_RECORD_CHARACTERS:,} characters.")
_DECODER = json.JSONDecoder(strict=False)


class Entry(NamedTuple):
    file: str
    line: int
    result: Replay | BadRecord

    def describe(self, error: BadRecord) -> str:
        return f"{self.file}, line {self.line}, hand {error.hand}, move {error.move}: {error}"


def read_records(name: str) -> Iterator[Entry]:
    """Yields each record as soon as its line has arrived."""
    shown, found = "standard input" if name == "-" else name, 0
    try:
        with ExitStack() as exits:
            source = sys.stdin.buffer if name == "-" else exits.enter_context(Path(name).open("rb"))
            text = _as_text(cast(io.BufferedReader, source))
            may_span_lines = name != "-" and not name.lower().endswith(".jsonl")
            for line, document in _documents(text, may_span_lines):
                found += 1
                yield Entry(shown, line, _replayed(document))
    except OSError as error:
        raise Failure(f"Cannot read {shown}: {error.strerror}.") from None
    if not found:
        yield Entry(shown, 1, BadRecord(0, 0, "There is no record in it."))


def _replayed(document: object) -> Replay | BadRecord:
    try:
        return document if isinstance(document, BadRecord) else replay(document)
    except BadRecord as error:
        return error


def _as_text(source: io.BufferedReader) -> TextIO:
    encoding = json.detect_encoding(source.peek(4)[:4])
    # A name in a legacy encoding does no harm, and a corrupt card is still reported.
    return io.TextIOWrapper(source, encoding, errors="replace")


def _documents(text: TextIO, may_span_lines: bool) -> Iterator[tuple[int, object]]:
    """A first line that is only an opening brace starts a multi-line record in any kind of file."""
    number, is_first = 0, True
    while line := text.readline(MAX_RECORD_CHARACTERS + 1):
        number += 1
        if len(line) > MAX_RECORD_CHARACTERS:
            yield number, _TOO_LONG
            return
        if not (record := line.strip(_BLANKS)):
            continue
        documents = list(_parse(record, number))
        is_unfinished = isinstance(documents[-1][1], BadRecord)
        if is_first and is_unfinished and (may_span_lines or record == "{"):
            yield from _parse_rest(line, text, number)
            return
        is_first = False
        yield from documents


def _parse_rest(first_line: str, text: TextIO, number: int) -> Iterator[tuple[int, object]]:
    whole = first_line + text.read(MAX_RECORD_CHARACTERS)
    if text.read(1):
        yield number, _TOO_LONG
    else:
        yield from _parse(whole, number)


def _parse(text: str, number: int) -> Iterator[tuple[int, object]]:
    """The JSON values in `text`, which starts on line `number`, up to the first error."""
    while rest := text.lstrip(_BLANKS):
        number += text.count("\n", 0, len(text) - len(rest))
        try:
            document, end = _DECODER.raw_decode(rest)
        except json.JSONDecodeError as error:
            problem = f"This is not JSON: {error.msg.removesuffix(' at')} at column {error.colno}."
            yield number + error.lineno - 1, BadRecord(0, 0, problem)
            return
        except (ValueError, RecursionError):
            yield number, BadRecord(0, 0, "This JSON is nested too deep, or has a huge number.")
            return
        if not isinstance(document, dict):
            yield number, BadRecord(0, 0, "A record must be a JSON object.")
            return
        yield number, document
        number, text = number + rest.count("\n", 0, end), rest[end:]
