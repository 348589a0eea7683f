"""Monte Carlo search, as a correction to the networks.

Moves are played out on the same sampled deals, and those that fall behind are eliminated. Each
finding is then shrunk toward the network's, by how precise the two are.
"""

from typing import Any, NamedTuple

import numpy as np

from bura_coach.engine.kernel import state as s
from bura_coach.engine.kernel.jit import Doubles, Ints
from bura_coach.engine.kernel.playouts import WAIT, try_with_networks
from bura_coach.engine.knowledge.beliefs import Beliefs, ShouldStop, effective_size, never
from bura_coach.engine.knowledge.info_set import InfoSet
from bura_coach.engine.networks.weights import NO_PRIOR

FEWEST_DEALS = 64
"""No move that there is room for is eliminated on fewer, unless a deadline comes first."""

TO_THE_END = 99
"""Tricks ahead."""

_FIRST_LOOK = 16
_DEALS_A_ROUND = 48
_ELIMINATED_AT_ERRORS = 2.0
_SOLVER_STEPS_A_PLAYOUT = 40
_UNMET_VARIANCE = 0.05
"""Added to a sum of squares, for large differences too rare to have been met yet."""
_LEAST_SCATTER = 0.3
"""Of a coin's variance. Deals that all agree may have missed the few that would not."""
_CRITIC_ERROR = 0.004
_ADVANTAGE_PER_LOG_ODDS = 0.003
_WIDEST_CORRECTION = 0.01


class Budget(NamedTuple):
    deals: int
    memory: int
    """How many of the others' last plays to weight the deals by."""
    playouts: int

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
    """Every move gets a first look. Then those go on that the budget has room for."""
    beliefs = Beliefs.of(info_set, budget.deals, budget.memory, should_stop)
    race = _SuccessiveElimination(info_set, np.array(moves), beliefs, budget.playouts // 2)
    alive, room = np.arange(len(moves)), max(2, budget.playouts * 3 // 4 // FEWEST_DEALS)
    while budget.playouts:
        race.play_round(alive)
        if race.is_full or should_stop():
            break
        if eliminates and race.rows < FEWEST_DEALS:
            alive = np.sort(alive[np.argsort(-race.advantages[alive], kind="stable")[:room]])
        elif eliminates:
            alive = alive[(race.advantages + _ELIMINATED_AT_ERRORS * race.errors)[alive] >= 0]
            is_settled = len(alive) == 1 and race.rows * 4 >= budget.playouts
            if is_settled or race.work + len(alive) * _DEALS_A_ROUND > budget.playouts:
                break
    gaps, errors = race.advantages, race.errors
    order = np.argsort(-gaps, kind="stable")
    by_move = {moves[i]: Measured(float(gaps.max() - gaps[i]), float(errors[i])) for i in order}
    return SearchResult(*race.level(), by_move, beliefs)


class _SuccessiveElimination:
    def __init__(self, info_set: InfoSet, moves: Ints, beliefs: Beliefs, most_rows: int) -> None:
        self._info_set, self._moves, self._beliefs = info_set, moves, beliefs
        self._picks = beliefs.picks(most_rows, info_set.rng)
        self._wins, self._draws = np.zeros((2, most_rows, len(moves)))
        self._rows_of = np.zeros(len(moves), np.int64)
        self._steps_before = int(info_set.scratch.solver_steps[0])
        self._prior = _prior_advantages(info_set, moves)
        self._calibration = info_set.model.calibration
        if moves[0] != WAIT and not info_set.prior.advantages.keys() >= set(moves.tolist()):
            self._calibration = NO_PRIOR  # The networks never learn how to hold a bura back.
        self._best = int(self._prior.argmax())
        self._belief_variance = 1 / effective_size(beliefs.weights)
        """What having only so many deals to pick from adds, for each unit of scatter."""
        self.rows = 0
        self.advantages = self._prior - self._prior[self._best]
        self.errors = np.hypot(self._calibration.advantage_error, self.advantages / 3)
        self.errors[self._best] = 0

    @property
    def is_full(self) -> bool:
        return self.rows == len(self._picks)

    @property
    def work(self) -> int:
        steps = int(self._info_set.scratch.solver_steps[0]) - self._steps_before
        return int(self._rows_of.sum()) + steps // _SOLVER_STEPS_A_PLAYOUT

    def play_round(self, alive: Ints) -> None:
        info_set, state = self._info_set, self._info_set.state
        more = max(_DEALS_A_ROUND, self.rows // 4) if self.rows else _FIRST_LOOK
        rows = slice(self.rows, min(len(self._picks), self.rows + more))
        plays_to_come = state[s.ANSWERS_DUE] if state[s.WINNING] else state[s.SEATS]
        tried = try_with_networks(
            info_set.model.networks,
            self._beliefs.deals[self._picks[rows]],
            self._moves[alive],
            1 if plays_to_come > 2 else 2,
            info_set.scratch,
        )
        self._wins[rows, alive] = info_set.own_share(tried[..., 0])
        self._draws[rows, alive] = tried[..., 1]
        self.rows = self._rows_of[alive] = rows.stop
        if len(alive) > 1:
            self.advantages, self.errors = self._compare()
            if (best := int(alive[self.advantages[alive].argmax()])) != self._best:
                self._best = best
                self.advantages, self.errors = self._compare()

    def _compare(self) -> tuple[Doubles, Doubles]:
        """How far each move is ahead of the best so far, and the error of that."""
        wins, rows = self._wins[: self.rows], self._rows_of
        was_tried = np.arange(self.rows)[:, None] < self._rows_of
        differences = (wins - wins[:, [self._best]]) * was_tried
        mean = differences.sum(axis=0) / rows
        scatter = ((differences**2).sum(axis=0) - rows * mean**2 + _UNMET_VARIANCE) / rows
        variance = scatter * (1 / rows + self._belief_variance / 2) + _CRITIC_ERROR**2
        prior = self._prior - self._prior[self._best]
        error = self._calibration.advantage_error
        trust = _weight_of_search(mean - prior, variance, error**2 + (prior / 3) ** 2)
        gaps, errors = prior + trust * (mean - prior), np.sqrt(trust * variance)
        errors[self._best] = 0
        # A move that was dropped stays behind, whatever it did on its few deals.
        return np.where(self._rows_of < self.rows, np.minimum(gaps, -1e-9), gaps), errors

    def level(self) -> tuple[Measured, float]:
        """The chance to win after the best move, and to draw."""
        prior, calibration = self._info_set.prior, self._calibration
        error = calibration.value_error
        # The view's value is that of the policy's moves, which may not be among these.
        usual = sum(chance * prior.advantages[move] for move, chance in prior.policy.items())
        behind = max(0, usual - max(prior.advantages.get(m, usual) for m in self._moves.tolist()))
        expected = max(0, prior.win_chance - behind)
        if not self.rows:
            return Measured(expected, error * _spread(expected)), prior.draw_chance
        wins = self._wins[: self.rows, self._best]
        weights = 1 / self._beliefs.from_raises[self._picks[: self.rows]]
        weights /= weights.sum()
        mean, share = float(weights @ wins), float(weights @ weights)
        scatter = float(weights @ (wins - mean) ** 2) + _UNMET_VARIANCE * share
        scatter = max(scatter, _LEAST_SCATTER * expected * (1 - expected))
        variance = scatter * (share + self._belief_variance) + _CRITIC_ERROR**2
        prior_variance = (error * _spread((mean + expected) / 2)) ** 2 + (behind / 3) ** 2
        trust = _weight_of_search(mean - expected, variance, prior_variance)
        trust = min(trust, calibration.most_noise / variance**0.5)
        win = expected + trust * (mean - expected)
        win_error = (trust**2 * variance + (1 - trust) ** 2 * prior_variance) ** 0.5
        draw = float(weights @ self._draws[: self.rows, self._best])
        return Measured(float(win), float(win_error)), draw


def _prior_advantages(info_set: InfoSet, moves: Ints) -> Doubles:
    """The advantage head's, and among close moves the policy's finer opinion too."""
    prior = info_set.prior
    advantages = np.array([prior.advantages.get(move, -0.5) for move in moves.tolist()])
    by_policy = np.log([prior.policy.get(move, 0) + 1e-12 for move in moves.tolist()])
    difference = _ADVANTAGE_PER_LOG_ODDS * by_policy - advantages
    difference -= difference[by_policy.argmax()]
    blended: Doubles = advantages + np.clip(difference, -_WIDEST_CORRECTION, _WIDEST_CORRECTION) / 2
    return blended


def _spread(chance: float) -> float:
    """How large errors are at this chance, against those at an even one."""
    return float(2 * (chance * (1 - chance)) ** 0.5)


def _weight_of_search(difference: Any, variance: Any, prior_variance: Any) -> Any:
    """The search's share of the posterior. A prior that it plainly contradicts counts for less."""
    surprise = difference**2 - 4 * (variance + prior_variance)
    prior_variance = prior_variance + np.maximum(surprise, 0) / 2
    return prior_variance / (prior_variance + variance)
