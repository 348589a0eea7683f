"""What a new model must show before it is shipped."""

import numpy as np
import pytest

from bura_coach.arena.calibration import Reliability
from bura_coach.arena.truth import Errors
from tools.training.promote import objections


@pytest.mark.parametrize(
    ("share", "won", "error", "margin", "told"),
    [
        (0.51, [0.2, 0.8], 0.03, 0.05, None),
        (0.49, [0.2, 0.8], 0.03, 0.05, "win only"),
        (0.51, [0.22, 0.78], 0.03, 0.05, "chances"),
        (0.51, [0.2, 0.84], 0.03, 0.05, "bin"),
        (0.51, [0.2, 0.8], 0.04, 0.05, "position"),
        (0.51, [0.2, 0.8], 0.03, 0.02, "margins"),
    ],
)
def test_promotion_needs_strength_and_true_chances(share, won, error, margin, told):
    calibration = Reliability(np.array([9, 1]), np.array([0.2, 0.8]), np.array(won), 0, 0)
    errors = Errors(np.tile([error, -error], 100), np.full(200, margin))
    found = objections("three-card", share, calibration, errors)
    assert [told in objection for objection in found] == ([True] if told else [])
