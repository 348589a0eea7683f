"""What is wrong with a site folder, and where."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple

from bura_serving.errors import CannotStart

_MOST_SHOWN = 30
_MOST_QUOTED = 60


class Fault(NamedTuple):
    file: Path
    line: int
    """0 for the file as a whole."""
    problem: str

    def __str__(self) -> str:
        return f"{self.file}{f':{self.line}' if self.line else ''}: {self.problem}"


class BadSite(CannotStart):
    """Its text has a line for each fault."""

    def __init__(self, faults: Iterable[Fault]) -> None:
        self.faults = sorted(set(faults))
        lines = [str(fault) for fault in self.faults[:_MOST_SHOWN]]
        if unshown := self.faults[_MOST_SHOWN:]:
            lines.append(f"and {len(unshown)} more")
        super().__init__("\n".join(lines))


def bad(file: Path, problem: str, line: int = 0) -> BadSite:
    return BadSite([Fault(file, line, problem)])


class Faults(list[Fault]):
    """Gathers them, so that a host hears of every file in one run."""

    @contextmanager
    def gathered(self) -> Iterator[None]:
        try:
            yield
        except BadSite as error:
            self.extend(error.faults)

    def raise_any(self) -> None:
        if self:
            raise BadSite(self)


def unparsed(file: Path, text: str, line: int, problem: str, advice: str) -> BadSite:
    """It quotes the line, in which a character that cannot be seen is then spelled out."""
    quoted = text.split("\n")[line - 1].strip()[:_MOST_QUOTED]
    return bad(file, f"{problem}, in {quoted!r}. {advice}", line)
