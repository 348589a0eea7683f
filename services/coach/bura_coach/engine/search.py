"""Determinized Monte Carlo search, with successive elimination of the moves that fall behind."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from bura_coach.engine.info_set import InfoSet
from bura_coach.engine.kernel.jit import Doubles, Ints
from bura_coach.engine.kernel.playouts import WAIT, try_with_greedy, try_with_model

ShouldStop = Callable[[], bool]
"""Asked between small pieces of work. Once it says True, the search answers with what it has."""

_DEALS_A_PIECE = 250
_FIRST_ROUND, _LONGEST_ROUND = 12, 48
_TO_THE_END = 99
_SOLVER_STEPS_A_PLAYOUT = 60

# Training makes the policy's log-odds roughly proportional to the gaps between moves. They serve
# as a prior, which keeps noise in a short search from overruling the policy.
_GAP_PER_LOG_ODDS, _WIDEST_PRIOR_GAP, _PRIOR_SPREAD = 0.004, 0.04, 0.015
_DROP_AT_ERRORS = 2.5


class Budget(NamedTuple):
    deals: int
    """How many to sample."""
    memory: int
    """How many of the others' last plays to weigh them by. Three-card uses twice as many."""
    playouts: int
    """With two seats. With four each costs twice as much, so there are half as many."""
    tricks_ahead: int
    """How far a playout goes before the value network judges it."""


class Estimate(NamedTuple):
    win_chance: float
    """A draw counts as half."""
    draw_chance: float
    error: float
    """One standard error of the sampling."""


class Beliefs(NamedTuple):
    deals: Ints
    weights: Doubles
    """They sum to 1."""


class SearchResult(NamedTuple):
    moves: dict[int, Estimate]
    """Best first, by kernel number. When another seat is to play it has only `WAIT`."""
    beliefs: Beliefs

    @property
    def best(self) -> Estimate:
        return next(iter(self.moves.values()))


def never() -> bool:
    return False


def search(info_set: InfoSet, budget: Budget, should_stop: ShouldStop = never) -> SearchResult:
    moves = np.array(list(info_set.plays or info_set.prior.policy) or [WAIT])
    if info_set.is_solved:
        return _solve(info_set, moves)
    beliefs = _sample_beliefs(info_set, budget, should_stop)
    return SearchResult(_eliminate(info_set, moves, beliefs, budget, should_stop), beliefs)


def _solve(info_set: InfoSet, moves: Ints) -> SearchResult:
    deals, weights = info_set.sample_deals(1, 0)
    results = try_with_model(info_set.weights, deals, moves, 0, info_set.scratch)[0]
    chances = info_set.own_share(results[:, 0])
    # Of equal moves, take one that also does well against an opponent who may go wrong.
    against_greedy = info_set.own_share(try_with_greedy(deals, moves, info_set.scratch))
    order = np.lexsort((moves, -against_greedy, -chances))
    estimates = {int(moves[i]): Estimate(float(chances[i]), float(results[i, 1]), 0) for i in order}
    return SearchResult(estimates, Beliefs(deals, weights))


def _sample_beliefs(info_set: InfoSet, budget: Budget, should_stop: ShouldStop) -> Beliefs:
    memory = budget.memory * (2 if info_set.view.rules.variant.has_declaring else 1)
    pieces: list[tuple[Ints, Doubles]] = []
    for start in range(0, budget.deals, _DEALS_A_PIECE):
        pieces.append(info_set.sample_deals(min(_DEALS_A_PIECE, budget.deals - start), memory))
        if should_stop():
            break
    weights = np.concatenate([weights for _, weights in pieces])
    return Beliefs(np.concatenate([deals for deals, _ in pieces]), weights / weights.sum())


def _eliminate(
    info_set: InfoSet, moves: Ints, beliefs: Beliefs, budget: Budget, should_stop: ShouldStop
) -> dict[int, Estimate]:
    has_declaring = info_set.view.rules.variant.has_declaring
    tricks_ahead = _TO_THE_END if has_declaring else budget.tricks_ahead
    playouts = budget.playouts * 2 // info_set.view.rules.variant.seats
    most_rows = max(_FIRST_ROUND, playouts // 3)
    picks = _low_discrepancy_picks(beliefs.weights, most_rows, info_set.rng)
    chances, draws = np.zeros((2, most_rows, len(moves)))
    rows = np.zeros(len(moves), np.int64)
    policy = info_set.prior.policy
    prior = _GAP_PER_LOG_ODDS * np.log([policy.get(int(move), 0) + 1e-12 for move in moves])
    alive, best = np.arange(len(moves)), int(prior.argmax())
    while True:
        start = int(rows[best])
        end = min(most_rows, start + min(max(start, _FIRST_ROUND), _LONGEST_ROUND))
        deals = beliefs.deals[picks[start:end]]
        tried = try_with_model(
            info_set.weights, deals, moves[alive], tricks_ahead, info_set.scratch
        )
        chances[start:end, alive] = info_set.own_share(tried[..., 0])
        draws[start:end, alive], rows[alive] = tried[..., 1], end
        gaps, errors = _gaps(chances[:end], rows, prior, best)
        best = int(alive[gaps[alive].argmax()])
        alive = alive[gaps[alive] + _DROP_AT_ERRORS * errors[alive] >= gaps[best]]
        is_settled = len(alive) == 1 and end * 8 >= playouts
        work = rows.sum() + info_set.scratch.solver_steps[0] // _SOLVER_STEPS_A_PLAYOUT
        if is_settled or end == most_rows or work >= playouts or should_stop():
            break

    gaps, errors = _gaps(chances[:end], rows, prior, best)
    gaps = np.where(np.arange(len(moves)) == best, 0, np.minimum(gaps, -1e-9))
    distinct_deals = 1 / (1 / end + (beliefs.weights**2).sum())
    level, level_error = chances[:end, best].mean(), chances[:end, best].std() / distinct_deals**0.5
    estimates = {}
    for index in np.argsort(-gaps, kind="stable"):
        own = chances[: rows[index], index]
        is_certain = own[0] in (0, 1) and (own == own[0]).all() and own[0] <= level
        estimates[int(moves[index])] = Estimate(
            float(own[0] if is_certain else np.clip(level + gaps[index], 0, 1)),
            float(draws[: rows[index], index].mean()),
            0.0 if is_certain else float(np.hypot(level_error, errors[index] * (index != best))),
        )
    return dict(sorted(estimates.items(), key=lambda item: -item[1].win_chance))


def _gaps(chances: Doubles, rows: Ints, prior: Doubles, best: int) -> tuple[Doubles, Doubles]:
    """How far each move is ahead of `best` on the deals that both met, and the error of that."""
    met = np.arange(len(chances))[:, None] < rows
    differences = (chances - chances[:, [best]]) * met
    mean = differences.sum(axis=0) / rows
    # The constant stands for large differences too rare to have been met yet.
    variance = ((differences**2).sum(axis=0) - rows * mean**2 + 0.05) / rows**2
    prior_gap = np.clip(prior - prior[best], -_WIDEST_PRIOR_GAP, _WIDEST_PRIOR_GAP)
    # A prior far from the evidence is simply wrong, so its spread grows with the gap.
    spread = _PRIOR_SPREAD**2 + (mean - prior_gap) ** 2 / 4
    trust = spread / (spread + variance)
    return trust * mean + (1 - trust) * prior_gap, np.sqrt(trust * variance)


def _low_discrepancy_picks(weights: Doubles, count: int, rng: np.random.Generator) -> Ints:
    """Picks by weight, so that every run of picks from the first is evenly spread."""
    golden_ratio = (5**0.5 - 1) / 2
    marks = (rng.random() + np.arange(count) * golden_ratio) % 1
    return np.minimum(np.searchsorted(weights.cumsum(), marks, side="right"), len(weights) - 1)
