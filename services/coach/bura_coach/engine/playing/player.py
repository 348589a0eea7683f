"""The computer player at each level."""

from functools import partial
from typing import NamedTuple

from bura_coach.engine.evaluating.evaluation import Evaluation, evaluate, without_search
from bura_coach.engine.evaluating.proofs import Certainty, decided
from bura_coach.engine.evaluating.search import Budget
from bura_coach.engine.evaluating.stages import is_late
from bura_coach.engine.kernel.playouts import greedy_choice
from bura_coach.engine.knowledge.beliefs import ShouldStop, never
from bura_coach.engine.knowledge.info_set import InfoSet
from bura_coach.engine.playing.staking import Staking, by_mixed_strategy, by_rule_of_thumb
from bura_rules.levels import Level
from bura_rules.moves import Move
from bura_rules.variants import VARIANTS, Variant


class Budgets(NamedTuple):
    """For advice, which is asked for on every view. Search pays most in the last rounds."""

    first_trick: Budget
    early: Budget
    late: Budget
    waiting: Budget
    waiting_late: Budget


_early = partial(Budget, clear_lead=0.02, most_tricks=0)
_late = partial(Budget, clear_lead=0.1)
_waiting = partial(Budget, playouts=0)

BUDGETS = {
    "three-card": Budgets(
        _early(160, 3, 320),
        _early(560, 4, 320),
        _late(560, 4, 400),
        _waiting(150, 2),
        _waiting(150, 3),
    ),
    "five-card": Budgets(
        _early(200, 2, 360),
        _early(200, 2, 360),
        _late(160, 3, 400),
        _waiting(64, 2),
        _waiting(100, 3),
    ),
    "two-vs-two": Budgets(
        _early(140, 4, 360),
        _early(140, 4, 360),
        _late(160, 6, 320),
        _waiting(56, 3),
        _waiting(80, 6),
    ),
}

_DECIDED = _early(64, 2, 128)
"""Once a side has 61, and only a bura can change the result."""

PLAYING_BUDGETS = {
    "three-card": Budget(360, 3, 480),
    "five-card": Budget(640, 5, 1600),
    "two-vs-two": Budget(560, 6, 1536),
}
"""For a computer's own moves. In three-card, more search finds no better ones."""


class Style(NamedTuple):
    staking: Staking
    temperatures: tuple[float, float, float]
    """By variant, of the softmax by which it picks its card: it errs mostly in near choices."""
    searches: bool = False
    endgame_slips: float = 0
    """How often it plays a solved ending as a beginner would."""

    def temperature_in(self, variant: Variant) -> float:
        return self.temperatures[list(VARIANTS).index(variant.name)]


STYLES = {
    Level.EASY: Style(by_rule_of_thumb(0.8), (0.09, 0.02, 0.022), endgame_slips=0.25),
    Level.NORMAL: Style(by_rule_of_thumb(), (0.045, 0.012, 0.012), endgame_slips=0.1),
    Level.STRONG: Style(by_mixed_strategy, (0.002, 0.001, 0.001), searches=True),
}


def budget_for(info_set: InfoSet) -> Budget:
    budgets, late = BUDGETS[info_set.view.rules.variant.name], is_late(info_set)
    is_decided = decided(info_set) is not None
    if info_set.hand.legal_moves:
        if not info_set.hand.tricks:
            return budgets.first_trick
        return _DECIDED if is_decided else budgets.late if late else budgets.early
    if is_decided or not info_set.hand.tricks:
        return without_search(info_set)  # There the networks are all but as true.
    return budgets.waiting_late if late else budgets.waiting


def choose_move(info_set: InfoSet, style: Style, should_stop: ShouldStop = never) -> Move:
    legal = info_set.hand.legal_moves
    if len(legal) == 1:
        return legal[0]
    variant = info_set.view.rules.variant
    budget = PLAYING_BUDGETS[variant.name] if style.searches else without_search(info_set)
    evaluation = evaluate(info_set, budget, should_stop)
    if len(legal) > len(info_set.plays):
        for verb in style.staking(info_set, evaluation):
            if verb is None:
                break
            if (move := Move(info_set.seat, verb)) in legal:
                return move
    # Always taking the same one of equal moves would tell which cards it kept.
    twins, chosen = info_set.twins, chosen_play(info_set, evaluation, style)
    equals = [move for move in twins if twins[move] == twins[chosen]]
    return info_set.plays[equals[info_set.rng.integers(len(equals))]]


def chosen_play(info_set: InfoSet, evaluation: Evaluation, style: Style) -> int:
    best, rng = evaluation.best, info_set.rng
    if best.certainty is Certainty.PROVED_WITH_BEST_PLAY and rng.random() < style.endgame_slips:
        return greedy_choice(info_set.state)
    if best.certainty is not Certainty.ESTIMATED or decided(info_set):
        return next(iter(evaluation.moves))
    gaps, temperature = evaluation.gaps, style.temperature_in(info_set.view.rules.variant)
    return max(gaps, key=lambda move: rng.gumbel(scale=temperature) - gaps[move].value)
