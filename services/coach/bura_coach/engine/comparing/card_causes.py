"""The causes of the gap between two plays of cards."""

from bura_coach.engine.comparing.causes import Cause, CauseCode
from bura_coach.engine.comparing.facts import CHECKS
from bura_coach.engine.comparing.trick_ends import TrickEnds
from bura_coach.engine.comparing.worth import split
from bura_coach.engine.knowledge.beliefs import Beliefs
from bura_coach.engine.knowledge.info_set import InfoSet
from bura_coach.engine.playing.player import budget_for
from bura_rules.moves import Move

DEALS = 192

_MOST_BENDING = 0.6
_LEAST_WORTH = 0.004
_LEAST_SHARE = 0.12
"""Of the main cause's worth. Lesser causes are left out."""
_LEAST_EXPLAINED = 0.25
"""Of the gap. If the named causes account for less, the later play is named first."""


def play_out(info_set: InfoSet, beliefs: Beliefs, *moves: Move) -> list[TrickEnds]:
    """On the same deals: the advice's own, unless a proof or a deadline left it with few."""
    if len(beliefs.deals) < DEALS:
        beliefs = Beliefs.of(info_set, DEALS, budget_for(info_set).memory)
    deals = beliefs.deals[beliefs.picks(DEALS, info_set.rng)]
    return [TrickEnds(info_set, deals, move) for move in moves]


def card_causes(better: TrickEnds, worse: TrickEnds, gap: float) -> tuple[list[Cause], list[Cause]]:
    """Those for the better move, and those for the worse, the weightiest first."""
    gains: list[Cause] = []
    costs: list[Cause] = []
    for part, worth in split(better, worse).items():
        if part in CHECKS and abs(worth) > _LEAST_WORTH / 2:
            this, other, found = (better, worse, gains) if worth > 0 else (worse, better, costs)
            if cause := CHECKS[part](this, other):
                found.append(cause._replace(worth=abs(worth)))
    # The search knows the gap better than the model does, so the worths are bent toward it.
    gained, lost = (sum(cause.worth for cause in each) for each in (gains, costs))
    bending = (gap - gained + lost) / max(gained + lost, _LEAST_WORTH)
    bending = min(max(bending, -_MOST_BENDING), _MOST_BENDING)
    unexplained = gap - gained * (1 + bending) + lost * (1 - bending)
    gains, costs = _scaled(gains, 1 + bending), _scaled(costs, 1 - bending)
    least = max([_LEAST_WORTH, *(_LEAST_SHARE * cause.worth for cause in gains)])
    gains, costs = ([cause for cause in each if cause.worth >= least] for each in (gains, costs))
    later = Cause(CauseCode.LATER_PLAY, max(unexplained, _LEAST_WORTH))
    if not gains or gained * (1 + bending) < _LEAST_EXPLAINED * gap:
        gains.insert(0, later)
    elif unexplained > gap / 2:
        gains.append(later)
    return gains, costs


def _scaled(causes: list[Cause], factor: float) -> list[Cause]:
    scaled = [cause._replace(worth=cause.worth * factor) for cause in causes]
    return sorted(scaled, key=lambda cause: -cause.worth)
