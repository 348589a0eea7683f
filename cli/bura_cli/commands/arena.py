"""bura arena"""

import json
from typing import Annotated, Any

import typer
from rich.console import Console
from rich.progress import track

from bura_cli.coach_loading import warn_if_compiling
from bura_cli.failure import Failure
from bura_cli.files.terms_output import house_note
from bura_cli.options.choices import (
    JsonOption,
    SukhoiOption,
    TargetOption,
    VariantName,
    VariantOption,
)
from bura_cli.options.house_flag import HouseOption, read_house
from bura_coach.arena.contest import Contest, play_deals, summary_of
from bura_coach.arena.functions import BUILT_IN, PlayerFailed, UnknownPlayer
from bura_coach.arena.players import player_named
from bura_coach.cores import usable_cores
from bura_coach.engine.warm_up import warm_up
from bura_rules.variants import VARIANTS, Rules

_MIN_DEALS_FOR_PARALLEL = 50


def command(
    first: Annotated[
        str, typer.Argument(metavar="A", help=f"{', '.join(BUILT_IN)} or module:function.")
    ],
    second: Annotated[str, typer.Argument(metavar="B", help="Its opponent.")],
    variant: VariantOption = VariantName.THREE_CARD,
    deals: Annotated[int, typer.Option(min=1, help="Each is played from both sides.")] = 200,
    raises: Annotated[bool, typer.Option("--raises", help="Allow raising.")] = False,
    matches: Annotated[
        bool, typer.Option("--matches", help="Play whole matches, with raises.")
    ] = False,
    target: TargetOption = 11,
    sukhoi: SukhoiOption = False,
    house: HouseOption = None,
    seed: Annotated[
        int, typer.Option(min=0, help="Which deals. The same seed gives the same result.")
    ] = 1,
    jobs: Annotated[int, typer.Option(min=0, help="Processes; 0 for one a core.")] = 0,
    as_json: JsonOption = False,
) -> None:
    """A function takes a bura_rules.view.View, and returns a legal move or its text."""
    rules = Rules(
        VARIANTS[variant.value], target, sukhoi, raises or matches, read_house(variant, house)
    )
    contest, console = Contest((first, second), rules, seed, matches), Console(stderr=True)
    try:
        for name in contest.names:
            player_named(name)
        warn_if_compiling()
        warm_up()
        played = play_deals(
            contest, deals, jobs or (usable_cores() if deals >= _MIN_DEALS_FOR_PARALLEL else 1)
        )
        results = list(
            track(
                played,
                "Playing",
                deals,
                console=console,
                transient=True,
                disable=not console.is_terminal,
            )
        )
    except (UnknownPlayer, PlayerFailed) as error:
        raise Failure(str(error)) from None
    summary = summary_of(contest, results)
    print(json.dumps(summary) if as_json else _summary_text(summary, rules))


def _summary_text(summary: dict[str, Any], rules: Rules) -> str:
    (first, second), (low, high) = summary["players"], summary["interval"]
    terms = f" to {rules.target}" * (summary["unit"] == "matches") + house_note(rules.house)
    lines = [
        f"{first} won {summary['win_rate']:.1%} of {2 * summary['deals']:,} {summary['variant']} "
        f"{summary['unit']}{terms} against {second} (95% interval {low:.1%} to {high:.1%})."
    ]
    if summary["raises"]:
        low, high = summary["points_interval"]
        lines.append(f"It scored {summary['points']:+.3f} in each ({low:+.3f} to {high:+.3f}).")
    for name, ms in zip(summary["players"], summary["decision_ms"], strict=True):
        lines.append(f"{name} took {ms['mean']:.1f} ms a decision, and {ms['max']:.0f} ms at most.")
    return "\n".join(lines)
