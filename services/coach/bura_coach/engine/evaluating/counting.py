"""The chance that a pile with cards face down holds 31."""

from bura_coach.engine.kernel.playouts import pile_points
from bura_coach.engine.knowledge.beliefs import Beliefs
from bura_rules.variants import DECLARING_POINTS

_SHARE_OF_RANDOM, _HIGHEST_FLOOR = 0.8, 0.25


def allowing_for_odd_throws(chance: float, beliefs: Beliefs, side: int) -> float:
    """A low chance rests on the other side having thrown cheaply, as people often do not.

    So it is kept near the chance after throws at random. One high enough to declare on is left.
    """
    at_random = float((pile_points(beliefs.deals, side) >= DECLARING_POINTS).mean())
    return max(chance, min(_SHARE_OF_RANDOM * at_random, _HIGHEST_FLOOR))
