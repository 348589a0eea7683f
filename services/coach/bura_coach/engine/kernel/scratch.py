"""Working memory for one call into the kernel, whose inner functions do not allocate."""

from typing import NamedTuple

import numpy as np

from bura_coach.engine.kernel.jit import Floats, Ints
from bura_coach.engine.kernel.network import LAYER_ROWS
from bura_coach.engine.kernel.state import MOST_MOVES, STATE_SIZE
from bura_coach.engine.kernel.vectors import LANES

MOST_FEATURES = 160
_DEEPEST_ENDGAME = 16


class Scratch(NamedTuple):
    rng: Ints
    moves: Ints
    probabilities: Floats
    advantages: Floats
    features: Ints
    layers: Floats
    stack: Ints
    stack_moves: Ints
    solver_steps: Ints
    """One number: how much work the endgame solver has done."""

    @classmethod
    def seeded(cls, rng: np.random.Generator) -> "Scratch":
        return cls(
            rng=rng.integers(2**63, size=1),
            moves=np.zeros(MOST_MOVES + 1, np.int64),
            probabilities=np.zeros(MOST_MOVES + 1, np.float32),
            advantages=np.zeros(MOST_MOVES + 1, np.float32),
            features=np.zeros(MOST_FEATURES, np.int64),
            layers=np.zeros((LAYER_ROWS, LANES), np.float32),
            stack=np.zeros((_DEEPEST_ENDGAME, STATE_SIZE), np.int64),
            stack_moves=np.zeros((_DEEPEST_ENDGAME, MOST_MOVES + 8), np.int64),
            solver_steps=np.zeros(1, np.int64),
        )
