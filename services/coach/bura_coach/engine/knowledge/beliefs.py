"""Where the unseen cards may lie: weighted deals, by importance sampling."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from bura_coach.engine.kernel.jit import Doubles, Ints
from bura_coach.engine.knowledge.info_set import InfoSet

ShouldStop = Callable[[], bool]
"""Asked between small pieces of work. Once it says True, the search answers with what it has."""

_DEALS_A_PIECE = 250
_WITH_NOTHING_TO_WEIGH = 4
"""Times as many deals, since weighting is most of what one costs."""
_LEAST_EFFECTIVE_SHARE = 0.35
_TEMPERINGS = np.linspace(1, 0.1, 10)


def never() -> bool:
    return False


def effective_size(weights: Doubles) -> float:
    return float(weights.sum() ** 2 / (weights @ weights))


class Beliefs(NamedTuple):
    deals: Ints
    weights: Doubles
    """They sum to 1."""
    from_raises: Doubles
    """The factor of each weight that the others' raises account for."""

    @classmethod
    def of(
        cls, info_set: InfoSet, deals: int, memory: int, should_stop: ShouldStop = never
    ) -> "Beliefs":
        """Likelihoods are tempered until many deals count: people do not play like the policy."""
        pieces = []
        if memory and not (
            info_set.hand.tricks or info_set.hand.trick.plays or info_set.hand.calls
        ):
            deals *= _WITH_NOTHING_TO_WEIGH
        for start in range(0, deals, _DEALS_A_PIECE):
            pieces.append(info_set.sample_deals(min(_DEALS_A_PIECE, deals - start), memory))
            if should_stop():
                break
        states, of_plays, of_raises = map(np.concatenate, zip(*pieces, strict=True))
        for power in _TEMPERINGS:
            weights = of_plays**power
            if effective_size(weights) >= _LEAST_EFFECTIVE_SHARE * len(weights):
                break
        weights *= of_raises
        return cls(states, weights / weights.sum(), of_raises)

    def picks(self, count: int, rng: np.random.Generator) -> Ints:
        """Indexes by weight, in a low-discrepancy order: any run from the first is well spread."""
        golden_ratio = (5**0.5 - 1) / 2
        marks = (rng.random() + np.arange(count) * golden_ratio) % 1
        found = np.searchsorted(self.weights.cumsum(), marks, side="right")
        return np.minimum(found, len(self.weights) - 1)
