"""Every legal move of a position, measured against the best on the same sampled deals."""

from typing import NamedTuple

import numpy as np

from bura_coach.engine.advising.advice import advice_from
from bura_coach.engine.advising.reasons import Reason
from bura_coach.engine.evaluating.evaluation import evaluate
from bura_coach.engine.evaluating.proofs import Certainty
from bura_coach.engine.knowledge.beliefs import ShouldStop, never
from bura_coach.engine.knowledge.info_set import InfoSet
from bura_coach.engine.networks import model
from bura_coach.engine.playing.player import budget_for
from bura_coach.engine.reviewing.judging import loss_between
from bura_rules.moves import Move
from bura_rules.view import View

MARGIN = 0.1
"""The least by which a puzzle's answer is ahead of every other move."""
DEEP = 12
"""Times the budget of advice, for mining and checking."""


class Choice(NamedTuple):
    move: Move
    win_chance: float
    given_away: float
    certainty: Certainty
    reason: Reason


class Ranking(NamedTuple):
    choices: list[Choice]
    """The best first."""
    sure_margin: float
    """How far the best is ahead of every other, less two standard errors."""

    @property
    def best(self) -> Move:
        return self.choices[0].move

    @property
    def margin(self) -> float:
        return self.choices[1].given_away


def rank(
    view: View,
    times: int = 1,
    rng: np.random.Generator | None = None,
    should_stop: ShouldStop = never,
) -> Ranking:
    """With more than the usual budget, no move is eliminated early."""
    info_set = InfoSet(view, model.load(), rng)
    every_play = list(info_set.plays) if times > 1 else None
    evaluation = evaluate(info_set, budget_for(info_set).times(times), should_stop, every_play)
    ranked = advice_from(info_set, evaluation).moves
    losses = [loss_between(info_set, evaluation, ranked[0].move, each.move) for each in ranked]
    choices = [
        Choice(move, found.win_chance, loss.in_play + loss.in_stakes, found.certainty, reason)
        for (move, found, reason), loss in zip(ranked, losses, strict=True)
    ]
    rivals = sorted(choices[1:], key=lambda choice: choice.given_away)
    sure_margin = min((loss.beyond_doubt for loss in losses[1:]), default=0)
    return Ranking([choices[0]._replace(given_away=0), *rivals], sure_margin)
