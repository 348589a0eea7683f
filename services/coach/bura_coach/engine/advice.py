"""Everything that the coach has to say about one view."""

from typing import Any, NamedTuple

from bura_coach.engine import reasons
from bura_coach.engine.equity import CallValues, Equity
from bura_coach.engine.info_set import InfoSet
from bura_coach.engine.kernel.playouts import pile_points
from bura_coach.engine.player import STYLES, Style, ranked_moves
from bura_coach.engine.reasons import Reason
from bura_coach.engine.search import Beliefs, Estimate, ShouldStop, never, search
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
                {
                    "move": str(move),
                    **_estimate_as_json(estimate),
                    "reason": {"code": reason.code.name, "text": str(reason)},
                }
                for move, estimate, reason in self.moves
            ],
            "counts": [count._asdict() for count in self.counts],
        }
        if self.call:
            at_this_score = self.call.at_this_score._asdict()
            written["call"] = self.call._asdict() | {"at_this_score": at_this_score}
        return written


def advise(
    info_set: InfoSet, style: Style = STYLES[Level.STRONG], should_stop: ShouldStop = never
) -> Advice:
    result = search(info_set, style.budget, should_stop)
    chance, equity = result.best.win_chance, Equity(info_set.view)
    counts = [_count(info_set, side, result.beliefs) for side in (0, 1)]
    ranked = ranked_moves(info_set, result, style)
    call = None
    if Move(info_set.seat, Verb.ACCEPT) in ranked:
        stake = info_set.hand.stakes.called
        plain = chance_needed_to_accept(stake), stake * (2 * chance - 1), 1 - stake
        call = CallSum(stake, *plain, equity.of_call(chance))

    def reason_for(move: Move, found: Estimate) -> Reason:
        if move.verb is Verb.RAISE:
            return reasons.reason_for_raise(chance, is_best=move == next(iter(ranked)))
        if call:
            by_equity = style.staking is STYLES[Level.STRONG].staking
            threshold = call.at_this_score.threshold if by_equity else call.threshold
            return reasons.reason_for_answer(chance, threshold)
        if move.verb is Verb.DECLARE:
            return reasons.reason_for_declaring(info_set, counts[info_set.side].chance_of_31 or 0)
        return reasons.reason_for_play(info_set, move, found, result.beliefs)

    moves = [RankedMove(move, found, reason_for(move, found)) for move, found in ranked.items()]
    return Advice(result.best, equity.of_turn(chance).play_on, moves, call, counts)


def _count(info_set: InfoSet, side: int, beliefs: Beliefs) -> PointsCount:
    pile, totals = info_set.hand.piles[side], pile_points(beliefs.deals, side)
    expected = float(beliefs.weights @ totals) if pile.unseen else pile.points
    chance_of_31 = None
    if info_set.view.rules.variant.has_declaring:
        chance_of_31 = round(float(beliefs.weights @ (totals >= DECLARING_POINTS)), 9)
    return PointsCount(pile.points, not pile.unseen, expected, chance_of_31)


def _estimate_as_json(estimate: Estimate) -> dict[str, float]:
    return {
        "win_chance": estimate.win_chance,
        "draw_chance": estimate.draw_chance,
        "uncertainty": estimate.error,
    }
