"""Learning when to raise, accept and fold, by regression on what each choice is paid."""

from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional

from bura_coach.engine.evaluating.equity import Standing
from bura_coach.engine.kernel import network
from bura_coach.engine.kernel.calls import TEMPERATURE
from bura_coach.engine.kernel.jit import Doubles, Floats
from bura_coach.engine.kernel.scratch import Scratch
from bura_coach.engine.kernel.vectors import LANES
from bura_coach.engine.networks.model import VariantModel
from bura_coach.engine.networks.weights import Weights, packed
from bura_rules.variants import TARGET_RANGE, TARGETS, Rules, Variant
from tools.training import call_play
from tools.training.call_game import Game
from tools.training.call_play import GAMES_A_HAND, play_games
from tools.training.dealing import LONGEST_HAND, mixed_openings, standard_opening
from tools.training.examples import Examples
from tools.training.learner import Learner
from tools.training.mixed_play import level_temperatures
from tools.training.networks import Network, widened

_HANDS_A_STEP = {"three-card": 128, "five-card": 48, "two-vs-two": 32}
_RATE = 2e-3
_FIRST_TEMPERATURE = 0.05

WITH_RULES_OF_THUMB = np.zeros((0, 0), np.float32)
"""In place of a rival: the learner meets itself, and now and then a rule of thumb."""


class TrainingPlan(NamedTuple):
    rate: float
    rival: Callable[[Floats, np.random.Generator], Floats]
    """Given the learner's own network, the one that it meets in a step."""
    first_temperature: float = TEMPERATURE
    is_standard_game: bool = False


def learn_calls(
    variant: Variant, start: Weights, hands: int, seed: int, checkpoint: Path
) -> Weights:
    """By self-play, under any house rules."""
    plan = TrainingPlan(_RATE, lambda _own, _rng: WITH_RULES_OF_THUMB, _FIRST_TEMPERATURE)
    return fit_calls(variant, start, hands, seed, checkpoint, plan)


def exploit_calls(
    variant: Variant, start: Weights, hands: int, seed: int, checkpoint: Path
) -> Weights:
    """A best response to the start's calls, in the standard game."""
    target = VariantModel.of(start).networks.calls
    plan = TrainingPlan(_RATE / 4, lambda _own, _rng: target, is_standard_game=True)
    return fit_calls(variant, start, hands, seed, checkpoint, plan)


def fit_calls(
    variant: Variant, start: Weights, hands: int, seed: int, checkpoint: Path, plan: TrainingPlan
) -> Weights:
    rng = np.random.default_rng(seed)
    net = Network(widened(start.networks["calls"], "calls", LANES, rng))
    learner, fixed = Learner(start, {"calls": net}, checkpoint), VariantModel.of(start).networks
    is_standard, first = plan.is_standard_game, plan.first_temperature
    openings = standard_opening(variant) if is_standard else mixed_openings(variant, rng)
    standings, size = _standings(variant, rng), _HANDS_A_STEP[variant.name]
    slope, levels = start.calibration.slope, level_temperatures(variant)
    examples = Examples.with_room_for(size * GAMES_A_HAND * LONGEST_HAND * 2)
    for done, rng in learner.steps(max(1, hands // size), plan.rate, seed):
        own, cooled = packed(net.layers()), first * (TEMPERATURE / first) ** min(1, done * 1.5)
        game = Game.between(own, plan.rival(own, rng), cooled)
        play_games(
            fixed, slope, levels, openings, standings, size, game, examples, Scratch.seeded(rng)
        )
        learner.descend(_loss(net, examples.taken()))
    return learner.weights


def _standings(variant: Variant, rng: np.random.Generator) -> Doubles:
    """Mostly of matches to the usual targets, and mostly near their start, as real hands are."""
    standings = []
    for _ in range(4096):
        target = int(rng.choice([*TARGETS, TARGETS[-1], rng.choice(TARGET_RANGE)]))
        rules = Rules(variant, target, sukhoi=rng.random() < 0.1)
        level = rng.uniform(0, target)
        ours, theirs = (
            np.clip(rng.normal(level, 1 + target / 5, 2), 0, target - 1).astype(int).tolist()
        )
        if rules.winner_at((ours, theirs)) is None:
            standings.append(Standing.of(rules, (ours, theirs)).outcomes())
    return np.array(standings)


def _loss(net: Network, examples: Examples) -> Tensor:
    heads, targets = net(net.first_layer(examples)), torch.from_numpy(examples.targets)
    log_odds = targets[:, call_play.LOG_ODDS] + heads[:, network.EVIDENCE]
    loss = functional.binary_cross_entropy_with_logits(log_odds, targets[:, call_play.RESULT])
    for head, target in (
        (network.RAISING, targets[:, call_play.RAISING]),
        (network.ACCEPTING, targets[:, call_play.ACCEPTING]),
    ):
        is_open = ~target.isnan()
        loss = loss + 2 * (heads[is_open, head] - target[is_open]).square().sum() / len(target)
    return loss
