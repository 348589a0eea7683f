"""A view's figures, from proof, search, the reading of calls and calibration."""

import math
from typing import NamedTuple

import numpy as np

from bura_coach.engine.evaluating.calls import NO_JUDGEMENT, CallJudgement, judge_calls
from bura_coach.engine.evaluating.counting import allowing_for_odd_throws
from bura_coach.engine.evaluating.proofs import Certainty, Estimate, decided, proofs
from bura_coach.engine.evaluating.search import Budget, Measured, SearchResult, search
from bura_coach.engine.kernel import state as s
from bura_coach.engine.kernel.playouts import WAIT, try_with_greedy
from bura_coach.engine.knowledge.beliefs import Beliefs, ShouldStop, never
from bura_coach.engine.knowledge.info_set import InfoSet
from bura_rules.cards import points_of
from bura_rules.moves import Verb

LEAST_DOUBT = 0.002
"""No estimate comes nearer than this to 0 or 1, or claims a smaller error."""

_EQUAL_WHEN_DECIDED = 0.015
_DEALS_FOR_COUNTING = 96
_DECLARING = s.DECLARE << s.VERB_SHIFT


class Evaluation(NamedTuple):
    moves: dict[int, Estimate]
    """By kernel number, the move to make first. When another seat is to play it has only `WAIT`."""
    gaps: dict[int, Measured]
    """How far each is behind the first."""
    calls: CallJudgement
    beliefs: Beliefs

    @property
    def best(self) -> Estimate:
        return next(iter(self.moves.values()))


def without_search(info_set: InfoSet) -> Budget:
    """One pass of the networks, and only such deals as it takes to count a hidden pile."""
    is_counted = info_set.hand.piles[info_set.side].unseen
    deals, memory = (_DEALS_FOR_COUNTING, 2) if is_counted else (1, 0)
    return Budget(deals, memory, 0, measures_chance=False)


def evaluate(
    info_set: InfoSet,
    budget: Budget,
    should_stop: ShouldStop = never,
    only: list[int] | None = None,
) -> Evaluation:
    """Of equal moves one is judged, and its figures are those of all."""
    twins = {move: info_set.twins.get(move, move) for move in only or info_set.twins or [WAIT]}
    moves = sorted(set(twins.values()))
    proved = proofs(info_set, moves)
    if len(proved) == len(moves):
        result = search(info_set, moves, without_search(info_set))
        estimates, calls = {}, NO_JUDGEMENT
    else:
        # A move that wins at once is not raced, or every other would be eliminated unmeasured.
        open_moves = [move for move in moves if move not in proved]
        result = search(info_set, open_moves, budget, should_stop, eliminates=not only)
        slope, final = info_set.model.calibration.slope, info_set.model.calibration.final_slope
        calls = judge_calls(info_set, _adjusted(result.win_chance.value, slope, 0))
        offset = 0 if calls is NO_JUDGEMENT else info_set.model.calibration.final_offset
        estimates = _estimates(result, final * slope, final * calls.evidence + offset)
        if declaring := estimates.get(_DECLARING):
            chance = allowing_for_odd_throws(declaring.win_chance, result.beliefs, info_set.side)
            estimates[_DECLARING] = declaring._replace(win_chance=chance, draw_chance=0)
    estimates |= proved
    order = _in_order(info_set, estimates, result.beliefs)
    best = estimates[order[0]]
    if best.certainty is not Certainty.ESTIMATED:
        calls = NO_JUDGEMENT
    gaps = {}
    for move in order:
        is_paired = move not in proved and order[0] not in proved
        error = result.gaps[move].error if is_paired else max(estimates[move].error, best.error)
        gaps[move] = Measured(max(0, best.win_chance - estimates[move].win_chance), error)
    every = sorted(twins, key=lambda move: (order.index(twins[move]), move != twins[move], move))
    return Evaluation(
        {move: estimates[twins[move]] for move in every},
        {move: gaps[twins[move]] for move in every},
        calls,
        result.beliefs,
    )


def short_of_certain(chance: float) -> float:
    return min(max(chance, LEAST_DOUBT), 1 - LEAST_DOUBT)


def _adjusted(chance: float, slope: float, evidence: float) -> float:
    log_odds = math.log(short_of_certain(chance) / (1 - short_of_certain(chance)))
    return short_of_certain(1 / (1 + math.exp(-slope * log_odds - evidence)))


def _estimates(result: SearchResult, slope: float, evidence: float) -> dict[int, Estimate]:
    estimates = {}
    for move, gap in result.gaps.items():
        chance = _adjusted(result.win_chance.value - gap.value, slope, evidence)
        draw = min(result.draw_chance, 2 * min(chance, 1 - chance), 1 - LEAST_DOUBT)
        # The slope is right for a mix of levels, and so too much or too little for any one.
        by_cards = result.win_chance.value - gap.value
        by_slope = _adjusted(by_cards, slope, 0) - short_of_certain(by_cards)
        error = max(math.hypot(result.win_chance.error, gap.error, by_slope), LEAST_DOUBT)
        estimates[move] = Estimate(chance, draw, error)
    return estimates


def _in_order(info_set: InfoSet, estimates: dict[int, Estimate], beliefs: Beliefs) -> list[int]:
    """Best first. Among equals, what a good player would do."""
    order = sorted(estimates, key=lambda move: -estimates[move].win_chance)
    if not info_set.plays:
        return order
    top = estimates[order[0]]
    is_estimate = top.certainty is Certainty.ESTIMATED
    if is_estimate and not decided(info_set):
        return order
    least = top.win_chance - _EQUAL_WHEN_DECIDED * is_estimate
    equals = [move for move in order if estimates[move].win_chance >= least]
    against_slips = np.zeros(len(equals))
    if top.certainty is Certainty.PROVED_WITH_BEST_PLAY and not decided(info_set):
        against_greedy = try_with_greedy(beliefs.deals[:1], np.array(equals), info_set.scratch)
        against_slips = info_set.own_share(against_greedy)

    def tie_break(move: int) -> tuple[float, ...]:
        _, verb, cards = info_set.plays[move]
        is_gift = verb is Verb.THROW and info_set.hand.trick.winner % 2 != info_set.side
        return (
            verb is not Verb.BURA,
            (verb is Verb.DECLARE) * (-1 if estimates[move].win_chance > 0.5 else 1),
            -against_slips[equals.index(move)],
            points_of(cards) * is_gift,
            order.index(move) * is_estimate,
            is_gift,
            move,
        )

    return sorted(equals, key=tie_break) + [move for move in order if move not in equals]
