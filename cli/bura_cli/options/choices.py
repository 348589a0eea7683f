"""Options that several commands share."""

from enum import Enum
from pathlib import Path
from typing import Annotated

import typer

from bura_rules.levels import Level
from bura_rules.variants import TARGET_RANGE


class VariantName(Enum):
    THREE_CARD = "three-card"
    FIVE_CARD = "five-card"
    TWO_VS_TWO = "two-vs-two"


VariantOption = Annotated[VariantName, typer.Option(case_sensitive=False, help="Which game.")]
LevelOption = Annotated[
    Level, typer.Option(case_sensitive=False, help="How well the computer plays.")
]
TargetOption = Annotated[
    int,
    typer.Option(min=TARGET_RANGE[0], max=TARGET_RANGE[-1], help="The score that wins the match."),
]
SukhoiOption = Annotated[bool, typer.Option("--sukhoi", help="7 or more against 0 also wins.")]
JsonOption = Annotated[bool, typer.Option("--json", help="Print JSON, one object a line.")]
DataOption = Annotated[
    Path | None,
    typer.Option(
        envvar="BURA_DATA", metavar="DIR", help="The data folder. Default: bura, in your user data."
    ),
]
