"""Which of two moves is better and by how much, exactly as the advice has it."""

import math
from typing import NamedTuple

from bura_coach.engine.evaluating.equity import Equity
from bura_coach.engine.evaluating.evaluation import Evaluation, short_of_certain
from bura_coach.engine.evaluating.proofs import Certainty, Estimate
from bura_coach.engine.knowledge.encoding import encode_move
from bura_coach.engine.knowledge.info_set import InfoSet
from bura_coach.engine.playing.staking import by_match_equity, stake_values
from bura_rules.errors import IllegalMove, Malformed, Offence
from bura_rules.moves import STAKE_VERBS, Move, Verb
from bura_rules.trick import Trick
from bura_rules.turn import Turn
from bura_rules.view import SeenTrick

ERRORS_IN_A_MARGIN = Estimate(0, 0, error=1).margin
TIE = 0.01
"""Of a hand's chance, or for a call of what rides on the hand. A smaller gap is always a tie."""
WIDEST_TIE = 0.04
"""A gap under this is a tie too, if it is within its own standard error."""


class Gap(NamedTuple):
    better: Move
    worse: Move
    better_chance: float
    """To win the hand, or the match if either move is about the stake."""
    worse_chance: float
    error: float
    is_tie: bool = False
    is_proved: bool = False

    @property
    def value(self) -> float:
        return max(0, self.better_chance - self.worse_chance)

    @property
    def margin(self) -> float:
        return ERRORS_IN_A_MARGIN * self.error

    @property
    def is_of_match(self) -> bool:
        return self.better.verb in STAKE_VERBS or self.worse.verb in STAKE_VERBS


def check_moves(info_set: InfoSet, move: Move, other: Move | None = None) -> None:
    """Raises `IllegalMove` as a table would, or `Malformed` if these are not two moves."""
    hand, rules, seat = info_set.hand, info_set.view.rules, info_set.seat
    if not hand.legal_moves:
        raise IllegalMove(Offence.NOT_YOUR_TURN, f"Seat {seat} is not to act.")
    trick, trump = trick_of(hand.trick, rules.variant.seats), hand.trump_card.suit
    turn = Turn(
        rules, seat, hand.cards, trump, trick, hand.stakes, bool(hand.tricks), hand.is_crawford
    )
    for each in filter(None, (move, other)):
        if each.seat != seat:
            raise IllegalMove(Offence.NOT_YOUR_TURN, f"The move must be one of seat {seat}'s.")
        turn.check(each)
    if move == other:
        raise Malformed("Those are the same move. Name two that differ.")
    if len(hand.legal_moves) == 1:
        raise Malformed("That is the only legal move, so there is none to compare it with.")


def trick_of(seen: SeenTrick, seats: int) -> Trick:
    """With only the cards that were seen."""
    trick = Trick()
    for seat, verb, cards, _ in seen.plays:
        trick = trick.after(Move(seat, verb, cards), seats)
    return trick


def counterpart(info_set: InfoSet, evaluation: Evaluation, move: Move) -> Move:
    """The best other move. A card meets the best card, unless it is as good and a raise is due."""
    ranked = [each for each in _ranked(info_set, evaluation) if each != move]
    cards = [each for each in ranked if each.verb not in STAKE_VERBS]
    if move.verb in STAKE_VERBS or not cards:
        return ranked[0]
    gap = gap_between(info_set, evaluation, move, cards[0])
    return cards[0] if gap.worse == move and not gap.is_tie else ranked[0]


def gap_between(info_set: InfoSet, evaluation: Evaluation, *moves: Move) -> Gap:
    better, worse = sorted(moves, key=_ranked(info_set, evaluation).index)
    if better.verb in STAKE_VERBS or worse.verb in STAKE_VERBS:
        return _of_call(info_set, evaluation, better, worse)
    numbers = [encode_move(move, info_set.hand) for move in (better, worse)]
    first, second = (evaluation.moves[number] for number in numbers)
    is_sure = [each.certainty is not Certainty.ESTIMATED for each in (first, second)]
    error = math.hypot(*(evaluation.gaps[number].error for number in numbers))
    if any(is_sure):
        error = max(first.error, second.error)
    # A certain win is never worth trading for a likely one.
    is_win_at_risk = is_sure == [True, False] and first.win_chance == 1
    is_tie = _is_tie(first.win_chance - second.win_chance, error) and not is_win_at_risk
    return Gap(better, worse, first.win_chance, second.win_chance, error, is_tie, all(is_sure))


def _of_call(info_set: InfoSet, evaluation: Evaluation, better: Move, worse: Move) -> Gap:
    def chances_at(chance: float) -> tuple[float, float]:
        values = stake_values(info_set.view, chance, evaluation.calls.gains)
        return values[_choice(better)], values[_choice(worse)]

    best, swing = evaluation.best, Equity(info_set.view).swing
    first, second = chances_at(best.win_chance)
    error = 0.0
    if best.error:
        low, high = (short_of_certain(best.win_chance + by) for by in (-best.error, best.error))
        (low_first, low_second), (high_first, high_second) = chances_at(low), chances_at(high)
        error = abs(high_first - high_second - low_first + low_second) / 2
    is_tie = not swing or _is_tie((first - second) / swing, error / swing)
    return Gap(better, worse, first, second, error, is_tie)


def _is_tie(gap: float, error: float) -> bool:
    return gap < min(max(TIE, error), WIDEST_TIE)


def _choice(move: Move) -> Verb | None:
    return move.verb if move.verb in STAKE_VERBS else None


def _ranked(info_set: InfoSet, evaluation: Evaluation) -> list[Move]:
    plays = [info_set.plays[number] for number in evaluation.moves if number in info_set.plays]
    if len(info_set.plays) == len(info_set.hand.legal_moves):
        return plays
    choices = by_match_equity(info_set, evaluation)
    ranked = [move for verb in choices for move in ([Move(info_set.seat, verb)] if verb else plays)]
    return [move for move in ranked if move in info_set.hand.legal_moves]
