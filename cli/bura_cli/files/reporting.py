"""Reporting on each record of a file, for replay, hint and review."""

import json
import sys
from collections.abc import Callable
from typing import Any, Protocol, TypeVar

import typer

from bura_cli.files.record_files import read_records
from bura_rules.replay import BadRecord, Replay


class Reportable(Protocol):
    def as_json(self) -> dict[str, Any]: ...


Report = TypeVar("Report", bound=Reportable)


def report_on_records(
    file: str,
    chosen: int | str | None,
    as_json: bool,
    examine: Callable[[Replay], Report],
    show: Callable[[Report], None],
) -> None:
    """Goes on past a bad record, and in the end exits 1. `examine` may raise `BadRecord` too."""
    has_failed = False
    for count, entry in enumerate(read_records(file, chosen)):
        try:
            report = examine(entry.replayed())
        except BadRecord as error:
            has_failed = True
            print(f"bura: {entry.describe(error)}", file=sys.stderr)
            if as_json:
                print(json.dumps(error.as_json()))
        else:
            if as_json:
                print(json.dumps(report.as_json()))
            else:
                print(end="\n" if count else "")
                if entry.title:
                    print(entry.title)
                show(report)
    if has_failed:
        raise typer.Exit(1)
