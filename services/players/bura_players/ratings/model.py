"""OpenSkill's Plackett-Luce model, starting at 1500, and how much each match counts. Pure."""

from collections.abc import Sequence
from typing import NamedTuple

from openskill.models import PlackettLuce

_MODEL = PlackettLuce()
_SCALE = 60
_MATCHES_NEEDED, _OPPONENTS_NEEDED = 10, 5
PROVISIONAL_CEILING = 1750
"""No win over a provisional rating lifts another past this."""
_HEADROOM = 950
"""Nor does any win lift one further than this above the loser's score on the leaderboard. Ten wins
over guests settle a rating but leave it unsure, so that account is worth no more than a guest."""
_MATCHES_REMEMBERED = 20
_REPEAT_WEIGHT = 0.75
"""A match counts this much less for each remembered one against the same opponent."""
_ID_LENGTH = 8
FULL_TARGET = 11
_LENGTH_EXPONENT = 0.45
"""Fitted to simulated matches by `benchmarks.ratings.lengths`."""


class Opponents(NamedTuple):
    """Whom a rating rests on, each by the start of their account's id."""

    matches: int = 0
    """The rated matches that this covers. A migrated standing may have had more."""
    first: Sequence[str] = ()
    """Different ones, until there are enough."""
    recent: Sequence[str] = ()
    """By match, with spaces between partners."""

    def meetings_with(self, account_id: str) -> int:
        return sum(account_id[:_ID_LENGTH] in match.split() for match in self.recent)

    def plus(self, account_ids: Sequence[str]) -> "Opponents":
        met = [each[:_ID_LENGTH] for each in account_ids]
        first = list(dict.fromkeys([*self.first, *met]))[:_OPPONENTS_NEEDED]
        recent = [*self.recent, " ".join(met)][-_MATCHES_REMEMBERED:]
        return Opponents(self.matches + 1, first, recent)


class Standing(NamedTuple):
    played: int = 0
    won: int = 0
    rated_played: int = 0
    mu: float = _MODEL.mu
    sigma: float = _MODEL.sigma
    opponents: Opponents = Opponents()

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

    @property
    def is_provisional(self) -> bool:
        """A match whose opponent is not known is taken to have been against a new one."""
        unknown = max(0, self.rated_played - self.opponents.matches)
        opponents = len(self.opponents.first) + unknown
        return self.rated_played < _MATCHES_NEEDED or opponents < _OPPONENTS_NEEDED

    def without_match(self, was_won: bool, rating_change: int) -> "Standing":
        """The deviation stays, and so does whom the rating rests on."""
        return self._replace(
            played=max(0, self.played - 1),
            won=max(0, self.won - was_won),
            mu=self.mu - rating_change / _SCALE,
        )

    @property
    def ceiling_of_wins(self) -> int:
        """The highest that a win over this account can lift a rating."""
        earned = 0 if self.is_provisional else self.rank_score + _HEADROOM
        return max(PROVISIONAL_CEILING, earned)


def length_weight(target: int) -> float:
    """The better side's log-odds of winning, as a share of those in a full match."""
    return float((target / FULL_TARGET) ** _LENGTH_EXPONENT)


def after_match(
    before: Sequence[Standing],
    account_ids: Sequence[str],
    winning_side: int,
    is_rated: bool,
    target: int = FULL_TARGET,
) -> list[Standing]:
    """By seat."""
    after = [
        each._replace(played=each.played + 1, won=each.won + (seat % 2 == winning_side))
        for seat, each in enumerate(before)
    ]
    if not is_rated:
        return after
    # A short match is rated as one between closer players. If only the change were scaled, upsets
    # would come more often than they are priced, and the weaker side would gain by playing short.
    length = length_weight(target)
    skills = [_MODEL.rating(length * each.mu, each.sigma) for each in before]
    rated = _MODEL.rate([skills[::2], skills[1::2]], ranks=[winning_side, 1 - winning_side])
    for seat, own in enumerate(after):
        others = range(1 - seat % 2, len(before), 2)
        skill = rated[seat % 2][seat // 2]
        meetings = max(
            max(
                own.opponents.meetings_with(account_ids[other]),
                before[other].opponents.meetings_with(account_ids[seat]),
            )
            for other in others
        )
        weight, gain = _REPEAT_WEIGHT**meetings, length * (skill.mu - length * own.mu)
        if gain > 0:
            ceiling = min(before[other].ceiling_of_wins for other in others)
            weight = min(weight, max(0, ceiling / _SCALE - own.mu) / gain)
        # The deviation shrinks by the same share, or a match that counts for nothing would still
        # raise a place on the leaderboard. What a result tells goes by the square of its log-odds.
        after[seat] = own._replace(
            rated_played=own.rated_played + 1,
            mu=own.mu + weight * gain,
            sigma=own.sigma + weight * length**2 * (skill.sigma - own.sigma),
            opponents=own.opponents.plus([account_ids[other] for other in others]),
        )
    return after
