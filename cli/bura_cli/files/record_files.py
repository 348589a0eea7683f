"""Reading files of match records, however they were saved, and choosing one of their matches."""

import io
import json
import sys
from collections.abc import Iterator
from contextlib import ExitStack
from pathlib import Path
from typing import Any, NamedTuple, TextIO, cast

from bura_cli.failure import Failure
from bura_cli.files.exports import Found, records_in
from bura_rules.replay import BadRecord, Replay, replay


class Entry(NamedTuple):
    file: str
    number: int
    """Its place in the file, from 1."""
    found: Found

    @property
    def table_id(self) -> str:
        return str(self._members.get("table_id") or "")

    @property
    def title(self) -> str:
        """Enough to know the match by, and to choose it. A lone record with no id needs none."""
        if not (self.table_id or self.found.is_listed):
            return ""
        players = self._members.get("players")
        listed = players if isinstance(players, list) else []
        names = [str(each.get("name", "")) for each in listed if isinstance(each, dict)]
        sides = " against ".join(filter(None, (" and ".join(names[side::2]) for side in (0, 1))))
        facts = filter(None, (self.table_id, self._members.get("opened"), sides))
        title = ", ".join([f"Match {self.number}", *(str(fact)[:100] for fact in facts)])
        return "".join(filter(str.isprintable, title))

    def replayed(self) -> Replay:
        """Raises `BadRecord`."""
        if isinstance(self.found.record, BadRecord):
            raise self.found.record
        return replay(self.found.record)

    def describe(self, error: BadRecord) -> str:
        match = f", match {self.number}" * self.found.is_listed
        where = f"line {self.found.line}{match}, hand {error.hand}, move {error.move}"
        return f"{self.file}, {where}: {error}"

    @property
    def _members(self) -> dict[str, Any]:
        return self.found.record if isinstance(self.found.record, dict) else {}


def read_records(name: str, chosen: int | str | None = None) -> Iterator[Entry]:
    """Yields each record as soon as it has arrived, or one chosen by its number or its id."""
    shown = "standard input" if name == "-" else name
    entries = (Entry(shown, *each) for each in enumerate(_found_in(name, shown), 1))
    if chosen is not None:
        yield _chosen_from(entries, chosen, shown)
        return
    has_any = False
    for entry in entries:
        if entry.found.record is None:
            print(f"bura: {_without_record(entry)}", file=sys.stderr)
        else:
            has_any = True
            yield entry
    if not has_any:
        yield Entry(shown, 1, Found(1, BadRecord(0, 0, "There is no record in it.")))


def _chosen_from(entries: Iterator[Entry], chosen: int | str, shown: str) -> Entry:
    count, fault = 0, None
    for count, entry in enumerate(entries, 1):
        if count == chosen or (isinstance(chosen, str) and entry.table_id.startswith(chosen)):
            if entry.found.record is None:
                raise Failure(_without_record(entry))
            return entry
        if not fault and isinstance(entry.found.record, BadRecord):
            fault = entry.describe(entry.found.record)
    if fault:
        raise Failure(f"Match {chosen} is not in what could be read. {fault}")
    raise Failure(f"{shown} has no match {chosen}, among its {count:,}. bura replay lists them.")


def _without_record(entry: Entry) -> str:
    return f"{entry.file}: the service had no record of match {entry.number}."


def _found_in(name: str, shown: str) -> Iterator[Found]:
    try:
        with ExitStack() as exits:
            source = sys.stdin.buffer if name == "-" else exits.enter_context(Path(name).open("rb"))
            text = _as_text(cast(io.BufferedReader, source))
            yield from records_in(text, name == "-" or name.lower().endswith(".jsonl"))
    except OSError as error:
        raise Failure(f"Cannot read {shown}: {error.strerror}.") from None


def _as_text(source: io.BufferedReader) -> TextIO:
    encoding = json.detect_encoding(source.peek(4)[:4])
    # A name in a legacy encoding does no harm, and a corrupt card is still reported.
    return io.TextIOWrapper(source, encoding, errors="replace")
