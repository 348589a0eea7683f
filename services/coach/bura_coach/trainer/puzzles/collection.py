"""The mined puzzles, and choosing among them."""

import json
import random
from collections.abc import Collection
from datetime import date
from functools import cache
from pathlib import Path
from typing import NamedTuple

from bura_coach.trainer.kinds import Kind
from bura_coach.trainer.loss_causes import LossCause
from bura_coach.trainer.puzzles.puzzle import Difficulty, Puzzle
from bura_coach.trainer.puzzles.themes import Theme

PUZZLE_FILE = Path(__file__).with_name("puzzles.jsonl")

_NEAREST = 25


@cache
def every_puzzle(file: Path = PUZZLE_FILE) -> dict[str, Puzzle]:
    """The retired ones too. By id, in the order of the ids, which is as good as shuffled."""
    found = (Puzzle.from_json(json.loads(line)) for line in file.read_text().splitlines())
    return {puzzle.id: puzzle for puzzle in found}


@cache
def puzzles() -> dict[str, Puzzle]:
    """Those that are on offer."""
    return {each.id: each for each in every_puzzle().values() if not each.is_retired}


def daily(day: date) -> Puzzle:
    """None is easy, and none comes again until all the others have."""
    worthy = [each for each in puzzles().values() if each.difficulty is not Difficulty.EASY]
    return worthy[day.toordinal() % len(worthy)]


class Filter(NamedTuple):
    """None is any."""

    kind: Kind | None = None
    variant: str | None = None
    difficulty: Difficulty | None = None
    theme: Theme | None = None
    cause: LossCause | None = None

    def fitting(self) -> list[Puzzle]:
        wanted = [(n, v) for n, v in self._replace(cause=None)._asdict().items() if v]
        among = (p for p in puzzles().values() if not self.cause or self.cause in p.causes)
        return [p for p in among if all(getattr(p, n) == v for n, v in wanted)]


def pick(
    among: list[Puzzle],
    count: int,
    rating: int,
    tried: Collection[str],
    skipped: Collection[str],
    rng: random.Random,
) -> list[Puzzle]:
    """At random from those nearest the rating. One that was tried or skipped is a last resort."""
    unskipped = [each for each in among if each.id not in skipped] or among
    if fresh := [each for each in unskipped if each.id not in tried]:
        unskipped = sorted(fresh, key=lambda each: abs(each.rating - rating))[:_NEAREST]
    return rng.sample(unskipped, min(count, len(unskipped)))
