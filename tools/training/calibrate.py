"""Measuring how far a variant's networks can be trusted."""

import math
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
from scipy.optimize import minimize, minimize_scalar
from scipy.special import expit, logit, xlogy
from scipy.stats import chi2

from bura_coach.arena.calibration import judged_hand
from bura_coach.arena.positions import positions
from bura_coach.engine.evaluating.search import search
from bura_coach.engine.kernel.jit import Doubles
from bura_coach.engine.kernel.scratch import Scratch
from bura_coach.engine.knowledge.info_set import InfoSet
from bura_coach.engine.networks.model import VariantModel, write
from bura_coach.engine.networks.weights import NO_PRIOR, Calibration, Weights
from bura_coach.engine.playing.player import budget_for
from bura_rules.variants import VARIANTS, Rules, Variant
from tools.training.dealing import mixed_openings
from tools.training.mixed_play import chances_and_results, level_temperatures

_HANDS = 30_000
_ADVISED_HANDS = 30_000
_ADVISED_SHARE = 0.2
_POSITIONS = 250
_DEEP = 4
_CLOSE = 0.05
_LEAST_ERROR = 0.008


def calibrated(variant: Variant, weights: Weights, seed: int, scale: float = 1) -> Weights:
    rng, model = np.random.default_rng(seed), VariantModel.of(weights)
    openings, hands = mixed_openings(variant, rng), int(_HANDS * scale) + 1
    chances, results = chances_and_results(
        model.networks, level_temperatures(variant), openings, hands, Scratch.seeded(rng)
    ).T
    errors = _errors(
        variant, model._replace(calibration=NO_PRIOR), seed, int(_POSITIONS * scale) + 9
    )
    return weights._replace(calibration=Calibration(_best_slope(chances, results), *errors))


def with_final_fit(variant: Variant, weights: Weights, seed: int, scale: float = 1) -> Weights:
    """Platt scaling of the advice itself, in play with raises."""
    with TemporaryDirectory() as folder:
        path = Path(folder) / "model.npz"
        write(dict.fromkeys(VARIANTS, weights), path)
        hands = range(int(_ADVISED_HANDS * scale) + 9)
        judged = [judged_hand(Rules(variant), seed, path, _ADVISED_SHARE, n) for n in hands]
    chances, results = np.concatenate(judged).T
    slope, offset = minimize(
        lambda line: _log_loss(chances, results, *line), (1, 0), bounds=((0.5, 1.5), (-0.5, 0.5))
    ).x.tolist()
    before = weights.calibration
    return weights._replace(
        calibration=before._replace(
            final_slope=slope * before.final_slope,
            final_offset=slope * before.final_offset + offset,
        )
    )


def _best_slope(chances: Doubles, results: Doubles) -> float:
    return float(minimize_scalar(partial(_log_loss, chances, results), bounds=(0.5, 1.5)).x)


def _log_loss(chances: Doubles, results: Doubles, slope: float, offset: float = 0) -> float:
    fitted = expit(slope * logit(chances) + offset)
    return -float(np.mean(xlogy(results, fitted) + xlogy(1 - results, 1 - fitted)))


def _errors(variant: Variant, model: VariantModel, seed: int, count: int) -> tuple[float, float]:
    """Of the networks against a deep search, less the search's own."""
    of_values, of_gaps = [], []
    for view in positions(Rules(variant, raises=False), seed, count):
        info_set = InfoSet(view, {variant.name: model})
        prior = info_set.prior
        if info_set.is_solved or len(prior.policy) < 2:
            continue
        first, second = sorted(prior.advantages, key=lambda move: -prior.advantages[move])[:2]
        found = search(
            info_set, [first, second], budget_for(info_set).times(_DEEP), eliminates=False
        )
        value, error = found.win_chance
        spread = 4 * value * (1 - value) + 0.01
        of_values.append(((value - prior.win_chance) ** 2 / spread, error**2 / spread))
        expected = prior.advantages[first] - prior.advantages[second]
        if expected < _CLOSE:
            gap = found.gaps[second].value - found.gaps[first].value
            of_gaps.append(((gap - expected) ** 2, max(g.error for g in found.gaps.values()) ** 2))
    return _usual_error(of_values), _usual_error(of_gaps)


def _usual_error(squares_and_variances: list[tuple[float, float]]) -> float:
    """By medians: the search notices the rare gross errors for itself."""
    square, variance = np.median(squares_and_variances or [(0, 0)], axis=0)
    return math.sqrt(max(square / chi2.median(1) - variance, _LEAST_ERROR**2))
