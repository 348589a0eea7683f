"""Searches every puzzle again on other deals, and may fail: python -m tools.mining.check"""

import argparse
import sys
from collections import Counter
from concurrent.futures import ProcessPoolExecutor
from functools import partial

import numpy as np

from bura_coach.trainer.puzzles.collection import PUZZLE_FILE, every_puzzle, puzzles
from bura_coach.trainer.puzzles.puzzle import Puzzle
from bura_coach.trainer.puzzles.ranking import DEEP, MARGIN, rank
from tools.mining.puzzle_file import write_puzzles


def least_margin(puzzle: Puzzle, seeds: range) -> float:
    """Of its answer over the next best move. It is negative if a seed prefers another."""
    margins = []
    for seed in seeds:
        choices = rank(puzzle.view, DEEP, np.random.default_rng([seed, int(puzzle.id, 16)])).choices
        lost = {choice.move: choice.given_away for choice in choices}
        margins.append(-lost.pop(puzzle.answer) + min(lost.values()))
    return min(margins)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seeds", type=int, default=3)
    parser.add_argument("--workers", type=int, default=2)
    parser.add_argument("--retire", action="store_true", help="retire those that fail")
    given = parser.parse_args()
    every = list(puzzles().values())
    for counts in (
        Counter(f"{each.variant} {each.kind.value}" for each in every),
        Counter(each.difficulty.name.lower() for each in every),
    ):
        print(", ".join(f"{name}: {count}" for name, count in sorted(counts.items())))
    with ProcessPoolExecutor(given.workers) as pool:
        margins = list(pool.map(partial(least_margin, seeds=range(given.seeds)), every))
    for puzzle, margin in zip(every, margins, strict=True):
        if margin < MARGIN:
            print(f"{puzzle.id} is ahead by only {margin:.3f}")
    holding = sum(margin >= MARGIN for margin in margins)
    print(
        f"{holding} of {len(every)} hold under {given.seeds} seeds. "
        f"The least margin is {min(margins):.3f}, and the median {np.median(margins):.3f}."
    )
    if not given.retire:
        sys.exit(holding < len(every))
    failed = {
        p.id: p.retired() for p, margin in zip(every, margins, strict=True) if margin < MARGIN
    }
    write_puzzles(list((every_puzzle() | failed).values()), PUZZLE_FILE)


if __name__ == "__main__":
    main()
