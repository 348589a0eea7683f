"""Everything that the coach has to say about one view."""

from typing import Any, NamedTuple

from bura_coach.engine.advising.explaining import (
    reason_for_answer,
    reason_for_play,
    reason_for_raise,
)
from bura_coach.engine.advising.reasons import Reason
from bura_coach.engine.evaluating.counting import allowing_for_odd_throws
from bura_coach.engine.evaluating.equity import CallValues, Equity
from bura_coach.engine.evaluating.evaluation import Evaluation, evaluate, short_of_certain
from bura_coach.engine.evaluating.proofs import LOST, Estimate
from bura_coach.engine.evaluating.search import Budget
from bura_coach.engine.kernel.playouts import pile_points
from bura_coach.engine.knowledge.beliefs import ShouldStop, never
from bura_coach.engine.knowledge.info_set import InfoSet
from bura_coach.engine.playing.player import STYLES, budget_for, chosen_play
from bura_coach.engine.playing.staking import Staking, by_match_equity, stake_values
from bura_rules.levels import Level
from bura_rules.moves import Move, Verb
from bura_rules.stakes import chance_needed_to_accept
from bura_rules.variants import DECLARING_POINTS


class RankedMove(NamedTuple):
    move: Move
    estimate: Estimate
    reason: Reason


class CallSum(NamedTuple):
    """In points for this hand alone, and beside that as chances to win the match."""

    new_stake: int
    threshold: float
    accept_value: float
    fold_value: float
    at_this_score: CallValues


class PointsCount(NamedTuple):
    seen: int
    exact: bool
    expected: float
    chance_of_31: float | None


class Advice(NamedTuple):
    estimate: Estimate
    match_chance: float
    """After the best choice about the stake."""
    moves: list[RankedMove]
    """The move to make comes first."""
    call: CallSum | None
    counts: list[PointsCount]

    def as_json(self) -> dict[str, Any]:
        written: dict[str, Any] = {
            "move": str(self.moves[0].move) if self.moves else None,
            **_estimate_as_json(self.estimate),
            "match_chance": self.match_chance,
            "moves": [
                {"move": str(move), **_estimate_as_json(estimate), "reason": reason.as_json()}
                for move, estimate, reason in self.moves
            ],
            "counts": [count._asdict() for count in self.counts],
        }
        if self.call:
            at_this_score = self.call.at_this_score._asdict()
            written["call"] = self.call._asdict() | {"at_this_score": at_this_score}
        return written


def advise(
    info_set: InfoSet,
    level: Level = Level.STRONG,
    should_stop: ShouldStop = never,
    budget: Budget | None = None,
) -> Advice:
    """A lower level changes which move comes first, and not the figures."""
    evaluation = evaluate(info_set, budget or budget_for(info_set), should_stop)
    return advice_from(info_set, evaluation, level)


def advice_from(info_set: InfoSet, evaluation: Evaluation, level: Level = Level.STRONG) -> Advice:
    chance, ranked = evaluation.best.win_chance, _ranked(info_set, evaluation, level)
    values = stake_values(info_set.view, chance, evaluation.calls.gains)
    call = None
    if Move(info_set.seat, Verb.ACCEPT) in ranked:
        stake = info_set.hand.stakes.called
        plain = chance_needed_to_accept(stake), stake * (2 * chance - 1), 1 - stake
        here = Equity(info_set.view).of_call(chance)._replace(counter=values.get(Verb.RAISE))
        call = CallSum(stake, *plain, here)

    def reason_for(move: Move, found: Estimate) -> Reason:
        if move.verb is Verb.RAISE:
            return reason_for_raise(info_set, chance, is_best=move == next(iter(ranked)))
        if call:
            sum_used = call.at_this_score if level is Level.STRONG else call
            return reason_for_answer(info_set, chance, sum_used.threshold)
        return reason_for_play(info_set, move, found, evaluation.beliefs)

    moves = [RankedMove(move, found, reason_for(move, found)) for move, found in ranked.items()]
    match_chance = max(values.values()) if moves else Equity(info_set.view).of_turn(chance).play_on
    if evaluation.best.error:
        match_chance = short_of_certain(match_chance)
    counts = [_count(info_set, side, evaluation, ranked) for side in (0, 1)]
    return Advice(evaluation.best, match_chance, moves, call, counts)


def _ranked(info_set: InfoSet, evaluation: Evaluation, level: Level) -> dict[Move, Estimate]:
    """Every legal move, the one to make first."""
    legal, order = info_set.hand.legal_moves, list(evaluation.moves) if info_set.plays else []
    staking: Staking = by_match_equity
    if level is not Level.STRONG:
        staking = STYLES[level].staking
        chosen = chosen_play(info_set, evaluation, STYLES[level]) if order else None
        order.sort(key=lambda move: move != chosen)
    ranked: dict[Move, Estimate] = {}
    for verb in staking(info_set, evaluation) if len(order) < len(legal) else [None]:
        if verb is None:
            ranked.update((info_set.plays[move], evaluation.moves[move]) for move in order)
        elif (move := Move(info_set.seat, verb)) in legal:
            ranked[move] = LOST if verb is Verb.FOLD else evaluation.best
    return ranked


def _count(
    info_set: InfoSet, side: int, evaluation: Evaluation, ranked: dict[Move, Estimate]
) -> PointsCount:
    pile, (deals, weights, _) = info_set.hand.piles[side], evaluation.beliefs
    totals = pile_points(deals, side)
    expected = float(weights @ totals) if pile.unseen else pile.points
    if not info_set.view.rules.variant.has_declaring:
        return PointsCount(pile.points, not pile.unseen, expected, None)
    prior = info_set.prior
    least, most = (prior.least_points, prior.most_points) if pile.unseen else (pile.points,) * 2
    chance = float(least >= DECLARING_POINTS)
    if least < DECLARING_POINTS <= most:
        declaring = ranked.get(Move(info_set.seat, Verb.DECLARE))
        by_deals = float(weights @ (totals >= DECLARING_POINTS))
        by_deals = short_of_certain(allowing_for_odd_throws(by_deals, evaluation.beliefs, side))
        chance = declaring.win_chance if declaring else by_deals
    return PointsCount(pile.points, not pile.unseen, expected, chance)


def _estimate_as_json(estimate: Estimate) -> dict[str, float | str]:
    return {
        "win_chance": estimate.win_chance,
        "draw_chance": estimate.draw_chance,
        "uncertainty": estimate.margin,
        "certainty": estimate.certainty.name.lower(),
    }
