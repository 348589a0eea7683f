"""One ICU message: its arguments, and formatting it."""

import re
from typing import NamedTuple

from icu4py.messageformat import MessageFormat

PLURAL_TYPES = ("plural", "selectordinal")

Value = str | int | float

_QUOTED_OR_BRACE = r"''|'[{}%s](?:''|[^'])*'?|[{}]"
_IN_TEXT, _IN_A_PLURAL = re.compile(_QUOTED_OR_BRACE % ""), re.compile(_QUOTED_OR_BRACE % "#")
_NAME_AND_TYPE = re.compile(r"\s*([^\s,}]+)\s*(?:,\s*(\w+)\s*,?)?(?:\s*offset:\s*\d+)?")
_SELECTOR = re.compile(r"\s*([^\s{}]+)\s*\{")


class Argument(NamedTuple):
    name: str
    type: str
    """Such as "plural". Empty for a plain `{name}`."""
    selectors: tuple[str, ...]


class Message:
    def __init__(self, pattern: str, language: str) -> None:
        """Raises `ValueError` if it does not parse."""
        self._format = MessageFormat(pattern, language)
        self.arguments: list[Argument] = []
        # icu4py does not give out what it has parsed, so this reads the pattern again.
        if self._read_text(pattern, 0) is not None:
            raise ValueError("a } closes nothing")
        self.names = frozenset(argument.name for argument in self.arguments)

    def format(self, values: dict[str, Value]) -> str:
        if not self.names <= values.keys():  # ICU would show the player "{name}".
            raise KeyError(f"{self._format.pattern!r} needs {sorted(self.names - values.keys())}")
        return self._format.format({**values})

    def _read_text(self, pattern: str, at: int, tokens: re.Pattern[str] = _IN_TEXT) -> int | None:
        """Returns the position after the brace that closes the text, if one does."""
        while token := tokens.search(pattern, at):
            at = token.end()
            if token[0] == "}":
                return at
            if token[0] == "{":
                at = self._read_argument(pattern, at)
        return None

    def _read_argument(self, pattern: str, at: int) -> int:
        head = _NAME_AND_TYPE.match(pattern, at)
        assert head, "ICU has parsed it"
        name, kind, at, selectors = head[1], (head[2] or "").lower(), head.end(), []
        tokens = _IN_A_PLURAL if kind in PLURAL_TYPES else _IN_TEXT
        while kind in ("select", *PLURAL_TYPES) and (case := _SELECTOR.match(pattern, at)):
            selectors.append(case[1])
            at = self._read_text(pattern, case.end(), tokens) or len(pattern)
        self.arguments.append(Argument(name, kind, tuple(selectors)))
        return pattern.index("}", at) + 1
