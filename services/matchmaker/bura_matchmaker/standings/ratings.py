"""OpenSkill's Plackett-Luce model, on a scale that starts at 1500. Pure."""

from typing import NamedTuple

from openskill.models import PlackettLuce

_MODEL = PlackettLuce()
_SCALE = 60


class Standing(NamedTuple):
    played: int = 0
    won: int = 0
    rated_played: int = 0
    mu: float = _MODEL.mu
    sigma: float = _MODEL.sigma

    @property
    def rating(self) -> int:
        return round(self.mu * _SCALE)

    @property
    def deviation(self) -> int:
        return round(self.sigma * _SCALE)

    @property
    def rank_score(self) -> int:
        """So that a lucky first match does not top the leaderboard."""
        return self.rating - 2 * self.deviation


def after_match(before: list[Standing], winning_side: int, is_rated: bool) -> list[Standing]:
    """By seat."""
    after = [
        each._replace(played=each.played + 1, won=each.won + (seat % 2 == winning_side))
        for seat, each in enumerate(before)
    ]
    if not is_rated:
        return after
    sides = [[_MODEL.rating(each.mu, each.sigma) for each in before[side::2]] for side in (0, 1)]
    rated = _MODEL.rate(sides, ranks=[winning_side, 1 - winning_side])
    return [
        each._replace(rated_played=each.rated_played + 1, mu=skill.mu, sigma=skill.sigma)
        for seat, each in enumerate(after)
        for skill in [rated[seat % 2][seat // 2]]
    ]
