"""Learning to play the cards: an all-actions policy gradient with an entropy bonus.

The bonus pulls the policy toward uniform, as magnetic mirror descent does, which keeps self-play
from circling in a game of hidden cards.
"""

from pathlib import Path

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional

from bura_coach.engine.kernel import network
from bura_coach.engine.kernel.jit import Floats, Ints
from bura_coach.engine.kernel.scratch import Scratch
from bura_coach.engine.networks.model import VariantModel
from bura_coach.engine.networks.weights import Weights
from bura_rules.variants import Variant
from tools.training import self_play
from tools.training.dealing import mixed_openings, standard_opening
from tools.training.examples import Examples
from tools.training.learner import Learner
from tools.training.networks import Network, widened
from tools.training.self_play import CANDIDATES, Batch, duplicate_shares, play_hands

_WIDTHS = {"moves": 128, "critic": 192, "view_value": 128}
_HANDS_A_STEP = {"three-card": 256, "five-card": 96, "two-vs-two": 64}
_RATE = 1e-3
_ENTROPY_BONUS = (0.008, 0.003)
"""Its weight at the start and at the end."""
_TD_ERROR_WEIGHT = 0.6
"""With 0 the policy would trust the critic, and with 1 it would have all the noise of the draws."""
_ADVANTAGE_UNIT = 0.05
_ADVANTAGE_WEIGHT = 0.01
_SELF = np.zeros((0, 0), np.float32)
_REPORTS = 10


def learn_cards(
    variant: Variant,
    start: Weights,
    hands: int,
    seed: int,
    checkpoint: Path,
    exploit: bool = False,
) -> Weights:
    """By self-play under any house rules, or to `exploit` the start in the standard game."""
    rng = np.random.default_rng(seed)
    layers = {name: widened(start.networks[name], name, _WIDTHS[name], rng) for name in _WIDTHS}
    moves = Network(layers["moves"], units=(1, _ADVANTAGE_UNIT, 1))
    critic, view = Network(layers["critic"]), Network(layers["view_value"])
    learner = Learner(start, {"moves": moves, "critic": critic, "view_value": view}, checkpoint)
    first_policy = VariantModel.of(start).networks.moves
    openings = standard_opening(variant) if exploit else mixed_openings(variant, rng)
    size, reported = _HANDS_A_STEP[variant.name], 0
    batch = Batch.with_room_for(size)
    for done, rng in learner.steps(max(1, hands // size), _RATE, seed):
        rival, scratch = first_policy if exploit else _SELF, Scratch.seeded(rng)
        play_hands(learner.model.networks, rival, openings, size, batch, scratch)
        decisions, candidates, positions, views = (examples.taken() for examples in batch)
        bonus = _ENTROPY_BONUS[0] * (_ENTROPY_BONUS[1] / _ENTROPY_BONUS[0]) ** done
        loss = _moves_loss(moves, decisions, candidates, bonus)
        learner.descend(loss + _value_loss(critic, positions) + _value_loss(view, views))
        if int(done * _REPORTS) > reported:
            reported = int(done * _REPORTS)
            share = shares_against(learner.model, first_policy, standard_opening(variant), 5000)
            print(
                f"{variant.name} cards {done:4.0%}: {share.mean():.1%} against the start",
                flush=True,
            )
    return learner.weights


def shares_against(
    model: VariantModel, rival: Floats, openings: Ints, deals: int, rival_samples: bool = False
) -> Floats:
    scratch = Scratch.seeded(np.random.default_rng(0))
    return duplicate_shares(model.networks, rival, rival_samples, openings, deals, scratch)


def _moves_loss(net: Network, decisions: Examples, candidates: Examples, bonus: float) -> Tensor:
    count = len(decisions.targets)
    own = net.first_layer(candidates).view(count, CANDIDATES, -1)
    heads = net((own + net.first_layer(decisions)[:, None]).flatten(0, 1)).view(
        count, CANDIDATES, -1
    )
    targets = torch.from_numpy(candidates.targets).view(count, CANDIDATES, -1)
    values, is_move = targets[..., self_play.VALUE], targets[..., self_play.IS_MOVE]
    td_errors = torch.from_numpy(decisions.targets[:, self_play.TD_ERROR])

    log_policy = (heads[..., network.POLICY] - 1e4 * (1 - is_move)).log_softmax(dim=1)
    expected = (log_policy.exp() * (values - bonus * log_policy)).sum(dim=1)
    gain = expected + _TD_ERROR_WEIGHT * td_errors * log_policy[:, 0]

    # Only the differences between a decision's moves are learned.
    errors = (heads[..., network.ADVANTAGE] - values / _ADVANTAGE_UNIT) * is_move
    errors = (errors - errors.sum(dim=1, keepdim=True) / is_move.sum(dim=1, keepdim=True)) * is_move
    loss: Tensor = (_ADVANTAGE_WEIGHT / 2 * errors.square().sum(dim=1) - gain).mean()
    return loss


def _value_loss(net: Network, examples: Examples) -> Tensor:
    logits, targets = (
        net(net.first_layer(examples))[:, :2],
        torch.from_numpy(examples.targets[:, :2]),
    )
    return functional.binary_cross_entropy_with_logits(logits, targets)
