"""Making the calls hard to read, by training against the best responses to them.

Self-play alone leaves calls that a best response can exploit, above all in three-card.
"""

from pathlib import Path

import numpy as np

from bura_coach.engine.kernel.jit import Floats
from bura_coach.engine.networks.model import VariantModel
from bura_coach.engine.networks.weights import Weights
from bura_rules.variants import Variant
from tools.training.calls import WITH_RULES_OF_THUMB, TrainingPlan, exploit_calls, fit_calls

_ROUNDS = {"three-card": 4, "five-card": 0, "two-vs-two": 3}
_RATE = 2.5e-4
_AGAINST_EXPLOITERS = 0.25
_AMONG_RULES_OF_THUMB = 0.1


def league_trained(
    variant: Variant, weights: Weights, hands: int, seed: int, checkpoints: Path
) -> Weights:
    """Each round adds an exploiter to the league, and then plays `hands` against all of it."""
    exploiters: list[Floats] = []

    def rival(own: Floats, rng: np.random.Generator) -> Floats:
        roll = rng.random()
        if roll < _AGAINST_EXPLOITERS:
            return exploiters[rng.integers(len(exploiters))]
        return WITH_RULES_OF_THUMB if roll > 1 - _AMONG_RULES_OF_THUMB else own

    for number in range(1, _ROUNDS[variant.name] + 1):
        stem, own_seed = f"{variant.name}-round-{number}", seed + 1000 * number
        exploiter = exploit_calls(
            variant, weights, hands * 2 // 3, own_seed, checkpoints / f"{stem}-exploiter.pt"
        )
        exploiters.append(VariantModel.of(exploiter).networks.calls)
        weights = fit_calls(
            variant,
            weights,
            hands,
            own_seed + 1,
            checkpoints / f"{stem}.pt",
            TrainingPlan(_RATE, rival),
        )
    return weights
