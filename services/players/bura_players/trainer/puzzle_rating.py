"""An account's puzzle rating: each first attempt is a game against the puzzle, by OpenSkill."""

from typing import NamedTuple

from openskill.models import PlackettLuce

_MODEL = PlackettLuce()
_SCALE = 60
"""As for matches, so that it starts at 1500."""
_PUZZLE_DEVIATION = 150


class PuzzleRating(NamedTuple):
    mu: float = _MODEL.mu
    sigma: float = _MODEL.sigma
    tried: int = 0
    solved: int = 0

    @property
    def rating(self) -> int:
        return round(self.mu * _SCALE)

    @property
    def deviation(self) -> int:
        return round(self.sigma * _SCALE)

    def after(self, puzzle_rating: int, is_solved: bool) -> "PuzzleRating":
        player = _MODEL.rating(self.mu, self.sigma)
        puzzle = _MODEL.rating(puzzle_rating / _SCALE, _PUZZLE_DEVIATION / _SCALE)
        [rated], _ = _MODEL.rate([[player], [puzzle]], ranks=[int(not is_solved), int(is_solved)])
        return PuzzleRating(rated.mu, rated.sigma, self.tried + 1, self.solved + is_solved)
