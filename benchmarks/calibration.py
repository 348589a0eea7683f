"""Whether hands that the coach gives a 70% chance are won 70% of the time. Draws the plot."""

import argparse
import multiprocessing
from functools import partial
from pathlib import Path

import numpy as np
from matplotlib.figure import Figure
from numpy.typing import NDArray

from bura_coach.arena.players import player_named
from bura_coach.cores import usable_cores
from bura_coach.engine import model
from bura_coach.engine.info_set import InfoSet
from bura_coach.engine.player import STYLES
from bura_coach.engine.search import search
from bura_rules.fair_deal import Seeds
from bura_rules.levels import Level
from bura_rules.match import Match
from bura_rules.moves import Move
from bura_rules.variants import VARIANTS, Rules, side_of
from bura_rules.view import view_of

PLOT = Path(__file__).parents[1] / "docs" / "calibration.svg"
BINS = 10
POSITIONS_A_HAND = 2


def judged_positions(variant: str, number: int) -> list[tuple[float, float]]:
    """Chances given and results, at random turns of a hand that the policy plays on both sides."""
    rng, player = np.random.default_rng([7, number]), player_named("policy")
    rules = Rules(VARIANTS[variant], raises=False)
    match = Match(rules).deal(
        Seeds(f"calibration {number}".encode(), ()).deal(rules.variant, 1, None)
    )
    # Turns are chosen before it is known how long the hand lasts, which would tell of its result.
    longest = 12 if rules.variant.has_declaring else 30
    chosen, judged, turn = rng.choice(longest, POSITIONS_A_HAND, replace=False), [], 0
    while match.to_act:
        view = view_of(match, match.to_act[0])
        if turn in chosen:
            result = search(InfoSet(view, model.load(), rng), STYLES[Level.STRONG].budget)
            judged.append((result.best.win_chance, side_of(match.to_act[0])))
        move = player(view, rng)
        assert isinstance(move, Move)
        match, turn = match.play(move), turn + 1
    return [
        (chance, (1 + match.score[side] - match.score[1 - side]) / 2) for chance, side in judged
    ]


def measure(variant: str, positions: int, jobs: int) -> NDArray[np.float64]:
    """By bin: how many positions, the mean chance given, and the share won."""
    found: list[tuple[float, float]] = []
    with multiprocessing.get_context("spawn").Pool(jobs) as pool:
        for judged in pool.imap(partial(judged_positions, variant), range(2 * positions), 50):
            found += judged
            if len(found) >= positions:
                break
    chances, results = np.array(found[:positions]).T
    bins = np.minimum((chances * BINS).astype(int), BINS - 1)
    counts = np.bincount(bins)
    return np.array(
        [counts, np.bincount(bins, chances) / counts, np.bincount(bins, results) / counts]
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--positions", type=int, default=20_000)
    parser.add_argument("--jobs", type=int, default=usable_cores())
    arguments = parser.parse_args()
    figure = Figure((5, 4.6), layout="tight")
    axes = figure.subplots()
    axes.plot([0, 100], [0, 100], color="#999999", linewidth=1)
    for variant in VARIANTS:
        counts, given, won = measure(variant, arguments.positions, arguments.jobs)
        error = 100 * np.average(abs(given - won), weights=counts)
        print(
            f"{variant}: {error:.2f} points, worst bin {100 * abs(given - won).max():.1f}",
            flush=True,
        )
        axes.plot(100 * given, 100 * won, marker="o", markersize=4, linewidth=1, label=variant)
    axes.set(xlabel="chance that the coach gave (%)", ylabel="hands won (%)")
    axes.legend()
    figure.savefig(PLOT, metadata={"Date": None, "Creator": None})


if __name__ == "__main__":
    main()
