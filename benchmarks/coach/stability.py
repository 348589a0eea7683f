"""Whether the coach's labels hold under more search."""

from collections.abc import Iterator
from functools import partial

import numpy as np

from benchmarks.coach import SEED
from bura_coach.arena.contest import in_processes
from bura_coach.arena.positions import played_hand
from bura_coach.engine.evaluating.evaluation import evaluate
from bura_coach.engine.knowledge.info_set import InfoSet
from bura_coach.engine.networks import model
from bura_coach.engine.playing.player import budget_for
from bura_coach.engine.reviewing.judging import Label, PlayedTurn, judge, loss_on_second_look
from bura_rules.variants import Rules, Variant
from bura_rules.view import view_of

_DEEPER = 30


def labels(variant: Variant, scale: float, jobs: int) -> Iterator[str]:
    """A label survives if the move still gives away as much as that label takes."""
    hands = in_processes(partial(_survivals, variant), int(150 * scale), jobs)
    survived = [each for hand in hands for each in hand]
    yield f"{sum(survived)} of {len(survived)} labels survive {_DEEPER} times the search"


def _survivals(variant: Variant, number: int) -> list[bool]:
    survived = []
    for match, move in played_hand(Rules(variant), SEED, number, ("easy",)).turns:
        decision = judge(PlayedTurn(1, 1, view_of(match, move.seat), move))
        if isinstance(decision.label, Label):
            info_set = InfoSet(decision.turn.view, model.load(), np.random.default_rng(number))
            first = evaluate(info_set, budget_for(info_set))
            loss = loss_on_second_look(info_set, first, decision.best, move, _DEEPER)
            survived.append(loss.in_play + loss.in_stakes >= decision.label.value)
    return survived
