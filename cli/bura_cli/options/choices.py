"""Options that several commands share."""

from enum import Enum
from pathlib import Path
from typing import Annotated

import typer

from bura_rules.levels import Level


class VariantName(Enum):
    THREE_CARD = "three-card"
    FIVE_CARD = "five-card"
    TWO_VS_TWO = "two-vs-two"


def _check_target(target: int) -> int:
    if target not in (7, 11):
        raise typer.BadParameter("a match is played to 7 or 11")
    return target


VariantOption = Annotated[VariantName, typer.Option(case_sensitive=False, help="Which game.")]
LevelOption = Annotated[
    Level, typer.Option(case_sensitive=False, help="How well the computer plays.")
]
TargetOption = Annotated[int, typer.Option(callback=_check_target, help="Play to 11, or to 7.")]
SukhoiOption = Annotated[bool, typer.Option("--sukhoi", help="7 or more against 0 also wins.")]
JsonOption = Annotated[bool, typer.Option("--json", help="Print JSON, one object a line.")]
RecordsArgument = Annotated[
    str,
    typer.Argument(
        metavar="FILE", help="A record, a .jsonl file of them, or - for standard input."
    ),
]
DataOption = Annotated[
    Path | None,
    typer.Option(
        envvar="BURA_DATA", metavar="DIR", help="The data folder. Default: bura, in your user data."
    ),
]
