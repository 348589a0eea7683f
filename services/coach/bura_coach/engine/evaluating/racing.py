"""How far each move is behind the best.

Moves are played out on the same sampled deals, and those that fall behind are eliminated. Each
finding is then shrunk toward the network's, by how precise the two are.
"""

from typing import Any

import numpy as np

from bura_coach.engine.evaluating.stages import is_late
from bura_coach.engine.kernel import state as s
from bura_coach.engine.kernel.jit import Doubles, Ints
from bura_coach.engine.kernel.playouts import try_with_networks
from bura_coach.engine.knowledge.beliefs import Beliefs, ShouldStop, effective_size
from bura_coach.engine.knowledge.info_set import InfoSet

FEWEST_DEALS = 64
"""Unless the networks' choice is clear, no move that there is room for is eliminated on fewer."""

CRITIC_ERROR = 0.004
UNMET_VARIANCE = 0.05
"""Added to a sum of squares, for large differences too rare to have been met yet."""

_FIRST_LOOK = 16
_FIRST_PLAYOUTS = (256, 128, 128)
"""By tricks played. With few moves, the first look is at more deals."""
_DEALS_A_ROUND = 48
_ELIMINATED_AT_ERRORS = 2.0
_SOLVER_STEPS_A_PLAYOUT = 40
_ADVANTAGE_PER_LOG_ODDS = 0.003
_WIDEST_CORRECTION = 0.01
_LATE_ERROR = 0.04
"""What the last rounds add to the error of an advantage: the networks count them poorly."""


class Race:
    """By successive elimination."""

    def __init__(
        self, info_set: InfoSet, moves: Ints, beliefs: Beliefs, error: float, most_tricks: int
    ) -> None:
        """`error` is that of the networks' advantages."""
        self._info_set, self._moves, self._beliefs = info_set, moves, beliefs
        state = info_set.state
        plays_to_come = state[s.ANSWERS_DUE] if state[s.WINNING] else state[s.SEATS]
        self._tricks = min(most_tricks, 1 if plays_to_come > 2 else 2)
        self._prior = prior_advantages(info_set, moves)
        self._prior_error = float(np.hypot(error, _LATE_ERROR * is_late(info_set)))
        self._best, self._rows = int(self._prior.argmax()), 0
        self.advantages = self._prior - self._prior[self._best]
        self.errors = np.hypot(self._prior_error, self.advantages / 3)
        self.errors[self._best] = 0

    def run(
        self, playouts: int, clear_lead: float, eliminates: bool, should_stop: ShouldStop
    ) -> None:
        """Every move gets a first look. Then those go on that the budget has room for."""
        scratch, most_rows = self._info_set.scratch, playouts // 2
        self._picks = self._beliefs.picks(most_rows, self._info_set.rng)
        self._wins = np.zeros((most_rows, len(self._moves)))
        self._rows_of = np.zeros(len(self._moves), np.int64)
        self._belief_variance = 1 / effective_size(self._beliefs.weights)
        """What having only so many deals to pick from adds, for each unit of scatter."""
        alive, room = np.arange(len(self._moves)), max(2, playouts * 3 // 4 // FEWEST_DEALS)
        steps_before = int(scratch.solver_steps[0])
        while len(alive) > 1:
            self._play_round(alive)
            if self._rows == most_rows or should_stop():
                break
            if eliminates and self._rows < FEWEST_DEALS:
                alive = alive[np.maximum(self.advantages, self._by_prior)[alive] > -clear_lead]
                alive = np.sort(alive[np.argsort(-self.advantages[alive], kind="stable")[:room]])
            elif eliminates:
                alive = alive[(self.advantages + _ELIMINATED_AT_ERRORS * self.errors)[alive] >= 0]
                solving = (int(scratch.solver_steps[0]) - steps_before) // _SOLVER_STEPS_A_PLAYOUT
                if self._rows_of.sum() + solving + len(alive) * _DEALS_A_ROUND > playouts:
                    break

    @property
    def _by_prior(self) -> Doubles:
        return self._prior - float(self._prior[self._best])

    def _play_round(self, alive: Ints) -> None:
        info_set = self._info_set
        first_look = min(
            max(_FIRST_LOOK, _FIRST_PLAYOUTS[self._tricks] // len(alive)), _DEALS_A_ROUND
        )
        more = max(_DEALS_A_ROUND, self._rows // 4) if self._rows else first_look
        rows = slice(self._rows, min(len(self._picks), self._rows + more))
        tried = try_with_networks(
            info_set.model.networks,
            self._beliefs.deals[self._picks[rows]],
            self._moves[alive],
            self._tricks,
            info_set.scratch,
        )
        self._wins[rows, alive] = info_set.own_share(tried[..., 0])
        self._rows = self._rows_of[alive] = rows.stop
        self.advantages, self.errors = self._compare()
        if (best := int(alive[self.advantages[alive].argmax()])) != self._best:
            self._best = best
            self.advantages, self.errors = self._compare()

    def _compare(self) -> tuple[Doubles, Doubles]:
        """How far each move is ahead of the best so far, and the error of that."""
        wins, rows, prior = self._wins[: self._rows], self._rows_of, self._by_prior
        was_tried = np.arange(self._rows)[:, None] < rows
        differences = (wins - wins[:, [self._best]]) * was_tried
        mean = differences.sum(axis=0) / rows
        scatter = ((differences**2).sum(axis=0) - rows * mean**2 + UNMET_VARIANCE) / rows
        variance = scatter * (1 / rows + self._belief_variance / 2) + CRITIC_ERROR**2
        trust = weight_of_search(mean - prior, variance, self._prior_error**2 + (prior / 3) ** 2)
        gaps, errors = prior + trust * (mean - prior), np.sqrt(trust * variance)
        errors[self._best] = 0
        # A move that was dropped stays behind, whatever it did on its few deals.
        return np.where(rows < self._rows, np.minimum(gaps, -1e-9), gaps), errors


def prior_advantages(info_set: InfoSet, moves: Ints) -> Doubles:
    """The advantage head's, and among close moves the policy's finer opinion too."""
    prior = info_set.prior
    advantages = np.array([prior.advantages.get(move, -0.5) for move in moves.tolist()])
    by_policy = np.log([prior.policy.get(move, 0) + 1e-12 for move in moves.tolist()])
    difference = _ADVANTAGE_PER_LOG_ODDS * by_policy - advantages
    difference -= difference[by_policy.argmax()]
    blended: Doubles = advantages + np.clip(difference, -_WIDEST_CORRECTION, _WIDEST_CORRECTION) / 2
    return blended


def weight_of_search(difference: Any, variance: Any, prior_variance: Any) -> Any:
    """The search's share of the posterior. A prior that it plainly contradicts counts for less."""
    surprise = difference**2 - 4 * (variance + prior_variance)
    prior_variance = prior_variance + np.maximum(surprise, 0) / 2
    return prior_variance / (prior_variance + variance)
