"""Monte Carlo search, to correct the networks: first which move is best, and then its chance."""

import math
from typing import NamedTuple

import numpy as np

from bura_coach.engine.evaluating.racing import (
    CRITIC_ERROR,
    UNMET_VARIANCE,
    Race,
    prior_advantages,
    weight_of_search,
)
from bura_coach.engine.evaluating.stages import few_layouts, progress, tricks_to_play
from bura_coach.engine.kernel.jit import Doubles, Ints
from bura_coach.engine.kernel.playouts import WAIT, try_as_dealt, try_with_networks
from bura_coach.engine.knowledge.beliefs import Beliefs, ShouldStop, effective_size, never
from bura_coach.engine.knowledge.info_set import InfoSet
from bura_coach.engine.networks.weights import NO_PRIOR

TO_THE_END = 99
"""Tricks ahead."""

_DEALS_A_PIECE = 500
_LEAST_SCATTER = 0.1
"""Of a coin's variance. Deals that all agree may have missed the few that would not."""
_ERROR_BY_THE_END = 0.15
"""What the view network's error grows by as the stock is drawn, since it cannot count cards."""
_LASTING_ERROR = 0.022
"""The critic's, near an even chance, which no number of deals removes. It doubles by the end."""
_WEIGHTS_VARIANCE = 0.006
"""For each unit of scatter among deals: their weights rest on a guess at how the others play."""


class Budget(NamedTuple):
    deals: int
    memory: int
    """How many of the others' last plays to weight the deals by."""
    playouts: int
    """For comparing moves. With none, the networks rank them alone."""
    clear_lead: float = math.inf
    """A move gets only a first look if that and the networks both put it this far behind."""
    most_tricks: int = 2
    """How far ahead moves are compared, while the critic judges well at once."""
    measures_chance: bool = True
    """Whether the best move is then played out on the deals, to correct the network's chance."""

    def times(self, factor: int) -> "Budget":
        return Budget(self.deals * factor, self.memory, self.playouts * factor)


class Measured(NamedTuple):
    value: float
    error: float


class SearchResult(NamedTuple):
    win_chance: Measured
    """With the best move, and as the cards alone would have it: the calls are not read."""
    draw_chance: float
    gaps: dict[int, Measured]
    """By kernel number, how far each move is behind the best, which comes first."""
    beliefs: Beliefs


def search(
    info_set: InfoSet,
    moves: list[int],
    budget: Budget,
    should_stop: ShouldStop = never,
    eliminates: bool = True,
) -> SearchResult:
    beliefs = Beliefs.of(info_set, budget.deals, budget.memory, should_stop)
    numbers, calibration = np.array(moves), info_set.model.calibration
    if moves[0] != WAIT and not info_set.prior.advantages.keys() >= set(moves):
        calibration = NO_PRIOR  # The networks never learn how to hold a bura back.
    if len(moves) == 1:
        advantages, errors = np.zeros((2, 1))
    elif budget.playouts and (layouts := few_layouts(info_set, beliefs)):
        advantages, errors = _on_every_layout(info_set, numbers, *layouts, beliefs)
    else:
        tricks = max(budget.most_tricks, tricks_to_play(info_set))
        race = Race(info_set, numbers, beliefs, calibration.advantage_error, tricks)
        if budget.playouts:
            race.run(budget.playouts, budget.clear_lead, eliminates, should_stop)
        advantages, errors = race.advantages, race.errors
    order = np.argsort(-advantages, kind="stable").tolist()
    behind = advantages.max() - advantages
    gaps = {moves[i]: Measured(float(behind[i]), float(errors[i])) for i in order}
    expected = _by_the_network(info_set, moves, calibration.value_error)
    if not budget.measures_chance:
        return SearchResult(expected, info_set.prior.draw_chance, gaps, beliefs)
    wins, draws, weights = _played(info_set, moves[order[0]], beliefs, budget.deals, should_stop)
    chance = _corrected(expected, wins, weights, progress(info_set))
    return SearchResult(chance, float(weights @ draws), gaps, beliefs)


def _on_every_layout(
    info_set: InfoSet, moves: Ints, layouts: Ints, weights: Doubles, beliefs: Beliefs
) -> tuple[Doubles, Doubles]:
    """Nothing is sampled or shrunk, so a move that never does worse is never put behind."""
    tried = try_as_dealt(info_set.model.networks, layouts, moves, TO_THE_END, info_set.scratch)
    wins = info_set.own_share(tried[..., 0])
    advantages = weights @ wins + 1e-9 * prior_advantages(info_set, moves)
    differences = wins - wins[:, [advantages.argmax()]]
    scatter = weights @ (differences - weights @ differences) ** 2
    return advantages, np.sqrt(scatter * (1 / effective_size(beliefs.weights) + _WEIGHTS_VARIANCE))


def _by_the_network(info_set: InfoSet, moves: list[int], error: float) -> Measured:
    prior = info_set.prior
    # The view's value is that of the policy's moves, which may not be among these.
    usual = sum(chance * prior.advantages[move] for move, chance in prior.policy.items())
    behind = max(0, usual - max(prior.advantages.get(move, usual) for move in moves))
    expected = max(0, prior.win_chance - behind)
    error = math.hypot(error, _ERROR_BY_THE_END * progress(info_set))
    return Measured(expected, math.hypot(error * _spread(expected), behind / 3))


def _played(
    info_set: InfoSet, move: int, beliefs: Beliefs, most_deals: int, should_stop: ShouldStop
) -> tuple[Doubles, Doubles, Doubles]:
    """By deal, its wins, draws and weight. Afresh: the playouts that chose a move flatter it."""
    tricks = tricks_to_play(info_set)
    nets, deals, pieces = info_set.model.networks, beliefs.deals[:most_deals], []
    for start in range(0, len(deals), _DEALS_A_PIECE):
        piece = deals[start : start + _DEALS_A_PIECE]
        pieces.append(try_with_networks(nets, piece, np.array([move]), tricks, info_set.scratch))
        if should_stop():
            break
    results = np.concatenate(pieces)[:, 0]
    weights = (beliefs.weights / beliefs.from_raises)[: len(results)]
    return info_set.own_share(results[:, 0]), results[:, 1], weights / weights.sum()


def _corrected(expected: Measured, wins: Doubles, weights: Doubles, drawn: float) -> Measured:
    """The network's figure and the playouts', each by how precise it is."""
    mean, share = float(weights @ wins), float(weights @ weights)
    squares = (wins - mean) ** 2
    variance = float(weights**2 @ squares) + UNMET_VARIANCE * share**2
    variance = max(variance, _LEAST_SCATTER * mean * (1 - mean) * share)
    variance += ((1 + drawn) * _LASTING_ERROR * _spread(mean)) ** 2 + CRITIC_ERROR**2
    trust = float(weight_of_search(mean - expected.value, variance, expected.error**2))
    error = math.sqrt(trust * variance + _WEIGHTS_VARIANCE * float(weights @ squares))
    return Measured(expected.value + trust * (mean - expected.value), error)


def _spread(chance: float) -> float:
    """How large errors are at this chance, against those at an even one."""
    return 2 * math.sqrt(max(0, chance * (1 - chance)))
