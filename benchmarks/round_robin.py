"""Whole matches between computer players of different strength, played by the coach's kernel."""

from itertools import combinations
from typing import NamedTuple

import numpy as np

from bura_coach.engine.evaluating.equity import Standing
from bura_coach.engine.kernel.jit import Doubles
from bura_coach.engine.kernel.scratch import Scratch
from bura_coach.engine.networks import model
from bura_coach.engine.playing.player import STYLES
from bura_rules.levels import Level
from bura_rules.variants import Rules
from tools.training.call_game import LEARNER, Game, match_shares
from tools.training.dealing import standard_opening


class Player(NamedTuple):
    carelessness: float
    """How loosely it picks its cards, where the easy level is 1."""
    calling: float
    """The chance at which it raises, or `LEARNER` to call as the strong level does."""


PLAYERS = (Player(0, LEARNER), Player(0.5, 0.7), Player(1, LEARNER), Player(1, 0.8), Player(2, 0.8))
"""They differ in their cards, in their calls, or in both."""
_MATCHES = 2500


def win_rates(rules: Rules) -> Doubles:
    """How often the row's player beats the column's. Partners are two of the same player."""
    own, scores = model.load()[rules.variant.name], range(rules.target)
    equities = np.array([[Standing.of(rules, (a, b)).outcomes() for b in scores] for a in scores])
    easy = STYLES[Level.EASY].temperature_in(rules.variant)
    game = Game.between(own.networks.calls, own.networks.calls)
    scratch = Scratch.seeded(np.random.default_rng(rules.target))
    opening, slope = standard_opening(rules.variant), own.calibration.slope
    rates = np.full((len(PLAYERS), len(PLAYERS)), 0.5)
    for (row, first), (column, second) in combinations(enumerate(PLAYERS), 2):
        game.ways[:2] = first.calling, second.calling
        levels = easy * first.carelessness, easy * second.carelessness
        won = match_shares(own.networks, slope, levels, opening, equities, _MATCHES, game, scratch)
        rates[row, column], rates[column, row] = won.mean(), 1 - won.mean()
    return rates
