"""How a player's screened matches add up to a score of each kind. Pure."""

import math
from collections import Counter
from collections.abc import Callable, Sequence
from itertools import accumulate
from statistics import quantiles
from typing import NamedTuple

from bura.internal.v1.screening_pb2 import Evidence
from bura.v1 import game_pb2
from bura.v1 import moderation_pb2 as api

MATCHES_WEIGHED = 12
PLAYERS_NEEDED = 200
"""With a score, for a site's own players to raise a threshold."""

_PEEKING_HANDS = 60
_DEVIATIONS = 3.1
"""Beyond which a thousandth of a normal distribution lies."""


class Screened(NamedTuple):
    table_id: str
    partner_id: str
    opponent_id: str
    evidence: Evidence


class Score(NamedTuple):
    value: float
    matches: Sequence[Screened]
    summary: str
    other_account_id: str = ""


class Test(NamedTuple):
    score: Callable[[Sequence[Screened]], Score]
    """It is given at least one match, the newest first."""
    thresholds: tuple[float, float, float]
    """For three-card, five-card and two against two."""
    other_explanations: tuple[str, ...]

    def threshold_in(self, variant: int) -> float:
        return self.thresholds[variant - game_pb2.VARIANT_THREE_CARD]


def _following(matches: Sequence[Screened]) -> Score:
    """The strongest run that ends with the newest, as in CUSUM, so an honest past hides nothing."""
    sums = list(accumulate(each.evidence.following for each in matches))
    run = matches[: sums.index(max(sums)) + 1]
    agreed, choices = (
        sum(getattr(e.evidence, name) for e in run) for name in ("agreed", "choices")
    )
    return Score(max(sums), run, f"Did as the coach would in {agreed} of {choices} close choices.")


def _peeking(matches: Sequence[Screened]) -> Score:
    """A self-normalised sum, which is near normal for a pair of any skill that does not peek."""
    partner = matches[0].partner_id
    together = [each for each in matches if partner and each.partner_id == partner]
    before = accumulate((each.evidence.hands for each in together), initial=0)
    run = [each for each, hands in zip(together, before, strict=False) if hands < _PEEKING_HANDS]
    spread = math.sqrt(sum(each.evidence.peeking_squares for each in run))
    value = sum(each.evidence.peeking for each in run) / spread if spread else 0
    hands = sum(each.evidence.hands for each in run)
    summary = f"In {hands} hands, the pair's moves fit each other's hidden cards too well."
    return Score(value, run, summary, partner)


def _throwing(matches: Sequence[Screened]) -> Score:
    """A match thrown to the same opponent counts twice as much as one to anybody."""
    thrown = [each for each in matches if each.evidence.thrown]
    [(opponent, most)] = Counter(each.opponent_id for each in thrown).most_common(1) or [("", 0)]
    summary = f"Gave away {len(thrown)} of the last {len(matches)} matches, {most} to one opponent."
    return Score(max(most, len(thrown) / 2), thrown, summary, opponent)


TESTS = {
    api.FINDING_KIND_FOLLOWING: Test(
        _following,
        (5, 8, 8),
        (
            "The player may be very strong, or may have learnt from this coach.",
            "About one expert in a thousand scores this high by chance, over four matches.",
        ),
    ),
    api.FINDING_KIND_PEEKING: Test(
        _peeking,
        (math.inf, math.inf, 3.9),
        (
            "Partners may signal by the cards they play, which is legal and raises this score.",
            "Regular partners know each other's habits better than the coach does.",
        ),
    ),
    api.FINDING_KIND_THROWING: Test(
        _throwing,
        (3, 3, 3),
        (
            "A beginner makes such mistakes without meaning to.",
            "A player may resign a good position because they must leave.",
        ),
    ),
}


def threshold_among(usual: float, site_scores: Sequence[float]) -> float:
    """Higher than the usual one where a site's players score high. It goes by quantiles, so that
    the cheats among them do not raise it."""
    if len(site_scores) < PLAYERS_NEEDED:
        return usual
    sixths = quantiles(site_scores, n=6)
    median, deviation = sixths[2], sixths[4] - sixths[2]
    return max(usual, median + _DEVIATIONS * deviation)
