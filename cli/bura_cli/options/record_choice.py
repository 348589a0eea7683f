"""The file that has a record, and which of its matches is meant."""

import re
from typing import Annotated

import typer

RECORDS_HELP = (
    "A record, a list or .jsonl file of them, your data download or any other export; "
    "- for standard input."
)

_SHORTEST_ID = 8


def match_chosen_by(text: str | None) -> int | str | None:
    """Its number in the file, or the start of its table's id."""
    if text is None:
        return None
    text = text.strip().lower()
    if len(text) >= _SHORTEST_ID and re.fullmatch("[0-9a-z-]+", text):
        return text
    if text.isdecimal() and len(text) < _SHORTEST_ID and int(text):
        return int(text)
    raise typer.BadParameter(
        f"Give the match's number in the file, from 1, or at least {_SHORTEST_ID} characters "
        "of its table's id.",
        param_hint="--match",
    )


RecordsArgument = Annotated[str, typer.Argument(metavar="FILE", help=RECORDS_HELP)]
MatchOption = Annotated[
    str | None,
    typer.Option(
        "--match",
        metavar="N|ID",
        help="Only this match of the file: its number, from 1, or its table's id. "
        "A download has the newest first.",
    ),
]
