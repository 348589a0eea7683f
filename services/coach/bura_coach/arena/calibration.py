"""Whether hands that the coach gives a 70% chance are won 70% of the time."""

from functools import partial
from pathlib import Path
from typing import NamedTuple

import numpy as np

from bura_coach.arena.contest import in_processes
from bura_coach.arena.positions import played_hand
from bura_coach.engine.evaluating.evaluation import evaluate
from bura_coach.engine.kernel.jit import Doubles
from bura_coach.engine.knowledge.info_set import InfoSet
from bura_coach.engine.networks import model
from bura_coach.engine.playing.player import budget_for
from bura_rules.variants import Rules, side_of
from bura_rules.view import view_of

BINS = 10
_RESAMPLES = 200


class Reliability(NamedTuple):
    """By bin of the chance given."""

    counts: Doubles
    given: Doubles
    won: Doubles
    brier_score: float
    noise: float
    """The `error` that a perfect coach would show on this few hands."""

    @property
    def error(self) -> float:
        return float(np.average(abs(self.given - self.won), weights=self.counts))

    @property
    def worst_bin(self) -> float:
        return float(abs(self.given - self.won)[self.counts > 0].max())


def judged_hand(rules: Rules, seed: int, path: Path, share: float, number: int) -> Doubles:
    """Chances given and results, at a `share` of the turns, for a random seat. Proofs aside."""
    hand, rng, rows = played_hand(rules, seed, number), np.random.default_rng([number, seed]), []
    for match, _ in hand.turns:
        if rng.random() < share:
            seat = int(rng.integers(rules.variant.seats))
            info_set = InfoSet(view_of(match, seat), model.load(path))
            if (found := evaluate(info_set, budget_for(info_set)).best).error:
                rows.append((found.win_chance, abs(side_of(seat) - hand.share)))
    return np.reshape(rows, (-1, 2))


def reliability(
    rules: Rules, hands: int, seed: int, jobs: int, path: Path = model.SHIPPED, share: float = 0.2
) -> Reliability:
    judged = list(in_processes(partial(judged_hand, rules, seed, path, share), hands, jobs))
    sums = np.array([_sums_by_bin(rows) for rows in judged])
    counts, given, won = sums.sum(axis=0)
    # A hand's positions share its result, so it is whole hands that are resampled.
    times = np.random.default_rng(seed).poisson(size=(_RESAMPLES, hands)) - 1
    noise = abs(times @ (sums[:, 1] - sums[:, 2])).sum(axis=1).mean() / counts.sum()
    brier_score = np.mean(np.diff(np.concatenate(judged)) ** 2)
    sizes = np.maximum(counts, 1)
    return Reliability(counts, given / sizes, won / sizes, float(brier_score), float(noise))


def _sums_by_bin(rows: Doubles) -> Doubles:
    bins = (rows[:, 0] * BINS).astype(int)
    return np.array([np.bincount(bins, weights, BINS) for weights in (None, *rows.T)], float)
