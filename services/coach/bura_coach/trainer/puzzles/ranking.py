"""Every legal move of a position, measured against the best on the same sampled deals."""

from typing import NamedTuple

import numpy as np

from bura_coach.engine.advising.advice import advice_from
from bura_coach.engine.advising.reasons import Reason
from bura_coach.engine.comparing.comparison import Comparison, compare
from bura_coach.engine.evaluating.evaluation import Evaluation, evaluate
from bura_coach.engine.evaluating.proofs import Certainty
from bura_coach.engine.knowledge.info_set import InfoSet
from bura_coach.engine.networks import model
from bura_coach.engine.playing.player import budget_for
from bura_coach.engine.reviewing.verdicts import Verdicts, verdicts_on
from bura_rules.moves import Move
from bura_rules.view import View

MARGIN = 0.1
"""The least by which a puzzle's answer is ahead of every other move."""
DEEP = 12
"""Times the budget of advice, for mining and checking."""


class Choice(NamedTuple):
    move: Move
    win_chance: float
    certainty: Certainty
    reason: Reason
    verdicts: Verdicts

    @property
    def given_away(self) -> float:
        return self.verdicts.in_hands


class Ranking(NamedTuple):
    info_set: InfoSet
    evaluation: Evaluation
    choices: list[Choice]
    """The best first."""

    @classmethod
    def of(cls, info_set: InfoSet, evaluation: Evaluation) -> "Ranking":
        ranked = advice_from(info_set, evaluation).moves
        moves = [each.move for each in ranked]
        best, *rivals = (
            Choice(
                move,
                found.win_chance,
                found.certainty,
                reason,
                verdicts_on(info_set, evaluation, moves, move),
            )
            for move, found, reason in ranked
        )
        return cls(info_set, evaluation, [best, *sorted(rivals, key=lambda c: c.given_away)])

    @property
    def best(self) -> Move:
        return self.choices[0].move

    @property
    def margin(self) -> float:
        return self.choices[1].given_away

    @property
    def sure_margin(self) -> float:
        """How far the best is ahead of every other, less two standard errors."""
        return min((each.verdicts.beyond_doubt for each in self.choices[1:]), default=0)

    def best_against(self, move: Move) -> Comparison:
        return compare(self.info_set, self.evaluation, move, self.best)


def rank(view: View, times: int = 1, rng: np.random.Generator | None = None) -> Ranking:
    """With more than the usual budget, no move is eliminated early."""
    info_set = InfoSet(view, model.load(), rng)
    every_play = list(info_set.plays) if times > 1 else None
    evaluation = evaluate(info_set, budget_for(info_set).times(times), only=every_play)
    return Ranking.of(info_set, evaluation)
