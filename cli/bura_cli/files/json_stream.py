"""Reading JSON a value at a time, so that a file of any size takes little memory."""

import json
import re
from collections.abc import Iterator
from typing import TextIO

from bura_rules.json_faults import cause_of_fault

MAX_VALUE_CHARACTERS = 10_000_000

_SPACES = re.compile(r"[ \t\r\n]*")
_BLANKS = re.compile(r"[\s\ufeff\u200b\x1a]*")
_DECODER = json.JSONDecoder(strict=False)
_LONGEST_TOKEN = len("-Infinity")


class Unreadable(ValueError):
    def __init__(self, line: int, sentence: str) -> None:
        super().__init__(sentence)
        self.line = line


class TooLong(Unreadable):
    def __init__(self, line: int) -> None:
        super().__init__(line, f"A record has at most {MAX_VALUE_CHARACTERS:,} characters.")


class JsonStream:
    """Unless it `spans_lines`, a value ends with its line, and no more is waited for."""

    def __init__(self, source: TextIO) -> None:
        self.spans_lines = False
        self._source = source
        self._text, self._place = "", 0
        self._dropped = 0
        self._has_ended = False
        self._line, self._line_start, self._counted = 1, 0, 0

    @property
    def offset(self) -> int:
        return self._dropped + self._place

    @property
    def line(self) -> int:
        if breaks := self._text.count("\n", self._counted, self._place):
            self._line += breaks
            self._line_start = self._dropped + self._text.rindex("\n", 0, self._place) + 1
        self._counted = self._place
        return self._line

    @property
    def column(self) -> int:
        return self.line and self.offset - self._line_start + 1

    def next_document(self) -> bool:
        """Goes to the next value outside any other, if there is one."""
        while not self._pass(_BLANKS):
            if self._has_ended:
                return False
            self._read_on()
        return True

    def rest_of_line(self) -> str:
        end = self._text.find("\n", self._place)
        return self._text[self._place : None if end < 0 else end].rstrip()

    def skip_line(self) -> None:
        while (end := self._text.find("\n", self._place)) < 0 and not self._has_ended:
            self._place = len(self._text)
            self._read_on()
        self._place = len(self._text) if end < 0 else end

    def peek(self) -> str:
        """The next character that counts, or nothing."""
        while not (found := self._pass(_SPACES)) and self._may_read_on:
            self._read_on()
        return found

    def value(self) -> object:
        self.peek()
        while self._may_read_on and len(self._text) - self._place <= MAX_VALUE_CHARACTERS:
            self._read_on()
        try:
            value, end = _DECODER.raw_decode(self._text, self._place)
        except json.JSONDecodeError as error:
            is_open = error.msg.startswith("Unterminated string")
            if self._may_read_on and (is_open or len(self._text) - error.pos <= _LONGEST_TOKEN):
                raise TooLong(self.line) from None
            self._place = error.pos
            raise self._fault(error.msg.removesuffix(" at")) from None
        except (ValueError, RecursionError):
            problem = "This JSON is nested too deep, or has a huge number."
            raise Unreadable(self.line, problem) from None
        if end - self._place > MAX_VALUE_CHARACTERS:
            raise TooLong(self.line)
        self._place = end
        return value

    def items(self) -> Iterator[None]:
        """Stops before each item of the list that is next. The caller reads it."""
        return self._parts("]")

    def keys(self) -> Iterator[str]:
        """Gives each key of the object that is next. The caller reads its value."""
        for _ in self._parts("}"):
            if self.peek() != '"':
                raise self._fault("Expecting property name enclosed in double quotes")
            key = str(self.value())
            self._take(":")
            yield key

    def skip(self, levels: int) -> None:
        """Passes a value, which may be of any length if what lies `levels` deep in it is short."""
        if levels and (opening := self.peek()) in ("[", "{"):
            for _ in self.items() if opening == "[" else self.keys():
                self.skip(levels - 1)
        else:
            self.value()

    def _parts(self, closing: str) -> Iterator[None]:
        self._place += 1
        if self.peek() != closing:
            yield
            while self.peek() != closing:
                self._take(",")
                yield
        self._place += 1

    def _take(self, delimiter: str) -> None:
        if self.peek() != delimiter:
            raise self._fault(f"Expecting {delimiter!r} delimiter")
        self._place += 1

    def _pass(self, blanks: re.Pattern[str]) -> str:
        found = blanks.match(self._text, self._place)
        assert found
        self._place = found.end()
        return self._text[self._place : self._place + 1]

    def _fault(self, expected: str) -> Unreadable:
        if self._place >= len(self._text):
            self._place = max(self._counted, len(self._text.rstrip()))
            return Unreadable(self.line, "This is not JSON: it stops before its closing bracket.")
        if cause := cause_of_fault(self._text, self._place):
            return Unreadable(self.line, f"This is not JSON, at column {self.column}. {cause}")
        return Unreadable(self.line, f"This is not JSON: {expected} at column {self.column}.")

    @property
    def _may_read_on(self) -> bool:
        return not self._has_ended and (self.spans_lines or not self._text.endswith("\n"))

    def _read_on(self) -> None:
        read = self._source.read if self.spans_lines else self._source.readline
        more = read(MAX_VALUE_CHARACTERS)
        self._line, self._counted = self.line, 0
        self._text, self._dropped = self._text[self._place :] + more, self.offset
        self._place, self._has_ended = 0, not more
