"""The causes of the gap between two plays of cards."""

from bura_coach.engine.comparing.causes import Cause, CauseCode
from bura_coach.engine.comparing.facts import CHECKS
from bura_coach.engine.comparing.trick_ends import TrickEnds, trick_ends
from bura_coach.engine.comparing.worth import split
from bura_coach.engine.knowledge.beliefs import Beliefs
from bura_coach.engine.knowledge.info_set import InfoSet
from bura_coach.engine.playing.player import budget_for
from bura_rules.moves import Move

_DEALS, _DEALS_WEIGHED = 320, 480
_SCALES = 0.4, 2.5
"""The furthest that a worth is bent."""
_LEAST_WORTH = 0.004
_LEAST_SHARE = 0.12
"""Of the main cause's worth. Lesser causes are left out."""
_LEAST_EXPLAINED = 0.25
"""Of the gap. If the named causes account for less, the later play is named first."""


def play_out(info_set: InfoSet, beliefs: Beliefs, *moves: Move) -> list[TrickEnds]:
    """On the same deals: those of the search, if it weighed enough of them."""
    if len(beliefs.deals) < _DEALS_WEIGHED:
        beliefs = Beliefs.of(info_set, _DEALS_WEIGHED, budget_for(info_set).memory)
    deals = beliefs.deals[beliefs.picks(_DEALS, info_set.rng)]
    return trick_ends(info_set, deals, *moves)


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
    up, down = (min(max(1 + by, _SCALES[0]), _SCALES[1]) for by in (bending, -bending))
    unexplained = gap - gained * up + lost * down
    gains, costs = _scaled(gains, up), _scaled(costs, down)
    least = max([_LEAST_WORTH, *(_LEAST_SHARE * cause.worth for cause in gains)])
    gains, costs = ([cause for cause in each if cause.worth >= least] for each in (gains, costs))
    later = Cause(CauseCode.LATER_PLAY, max(unexplained, _LEAST_WORTH))
    if not gains or gained * up < _LEAST_EXPLAINED * gap:
        gains.insert(0, later)
    elif unexplained > gap / 2:
        gains.append(later)
    return gains, costs


def _scaled(causes: list[Cause], factor: float) -> list[Cause]:
    scaled = [cause._replace(worth=cause.worth * factor) for cause in causes]
    return sorted(scaled, key=lambda cause: -cause.worth)
