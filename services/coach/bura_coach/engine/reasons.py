"""The one fact most worth knowing about a move, as a code with figures."""

from enum import Enum
from typing import NamedTuple

from bura_coach.engine.encoding import bits_of
from bura_coach.engine.info_set import InfoSet
from bura_coach.engine.kernel import state as s
from bura_coach.engine.kernel.playouts import chance_of_cover
from bura_coach.engine.search import Beliefs, Estimate
from bura_rules.cards import points_of
from bura_rules.moves import Move, Verb
from bura_rules.variants import DECLARING_POINTS, side_of


class ReasonCode(Enum):
    """Each has its sentence in English."""

    WINS_AT_ONCE = "a bura wins the hand at once"
    CERTAIN_WIN = "this wins against any play"
    CERTAIN_DRAW = "this draws against the best play"
    CERTAIN_LOSS = "this loses against the best play"
    CERTAIN_31 = "you hold 31 for certain"
    CHANCE_OF_31 = "you hold 31 or more {chance:.0%} of the time"
    BEATEN_SOMETIMES = "this is beaten {chance:.0%} of the time"
    EMPTIES_STOCK = "this empties the stock, and is beaten {chance:.0%} of the time"
    TAKES_TRICK = "this takes {points} points"
    TAKES_TRICK_WITH_TRUMPS = "this takes {points} points, using {trumps} of your trumps"
    DRAWS_FOR_BURA = "losing this trick draws the face-up trump, to go with your {trumps}"
    DRAWS_FACE_UP_TRUMP = "losing this trick draws the face-up trump"
    FEEDS_PARTNER = "this adds {points} points to your partner's trick"
    GIVES_AWAY = "this gives away {points} points"
    WORTH_RAISING = "you win {chance:.0%} of the time, enough to raise"
    TOO_SOON_TO_RAISE = "you win {chance:.0%} of the time, and a raise does not pay yet"
    ABOVE_THRESHOLD = "you win {chance:.0%} of the time, and need {threshold:.0%} to accept"
    BELOW_THRESHOLD = "you win only {chance:.0%} of the time, and need {threshold:.0%} to accept"


class Reason(NamedTuple):
    code: ReasonCode
    chance: float = 0
    points: int = 0
    trumps: int = 0
    threshold: float = 0

    def __str__(self) -> str:
        return self.code.value.format(**self._asdict())


def reason_for_raise(win_chance: float, is_best: bool) -> Reason:
    return Reason(ReasonCode.WORTH_RAISING if is_best else ReasonCode.TOO_SOON_TO_RAISE, win_chance)


def reason_for_answer(win_chance: float, threshold: float) -> Reason:
    code = ReasonCode.ABOVE_THRESHOLD if win_chance >= threshold else ReasonCode.BELOW_THRESHOLD
    return Reason(code, win_chance, threshold=threshold)


def reason_for_declaring(info_set: InfoSet, chance_of_31: float) -> Reason:
    if info_set.prior.least_points >= DECLARING_POINTS:
        return Reason(ReasonCode.CERTAIN_31, 1, info_set.prior.least_points)
    return Reason(ReasonCode.CHANCE_OF_31, chance_of_31)


def reason_for_play(info_set: InfoSet, move: Move, found: Estimate, beliefs: Beliefs) -> Reason:
    if move.verb is Verb.BURA:
        return Reason(ReasonCode.WINS_AT_ONCE)
    if info_set.is_solved:
        return Reason(
            (ReasonCode.CERTAIN_LOSS, ReasonCode.CERTAIN_DRAW, ReasonCode.CERTAIN_WIN)[
                round(found.win_chance * 2)
            ]
        )
    hand, variant = info_set.hand, info_set.view.rules.variant
    trump = hand.trump_card.suit
    laid = hand.cards if move.verb is Verb.MALYUTKA else move.cards
    whole = laid.union(*(play.cards for play in hand.trick.plays if play.seat == move.seat))
    empties_stock = 0 < hand.stock_size <= len(whole) * variant.seats
    is_answer = move.verb in (Verb.BEAT, Verb.THROW)
    still_to_answer = info_set.state[s.ANSWERS_DUE] - 1 if is_answer else variant.seats - 1

    if move.verb is Verb.THROW:
        draws_last = empties_stock and not still_to_answer
        if draws_last and info_set.view.rules.drawing_order(hand.trick.winner)[-1] == move.seat:
            kept = hand.cards - laid
            for_bura = len(kept) == variant.hand_size - 1 and all(c.suit is trump for c in kept)
            return Reason(
                ReasonCode.DRAWS_FOR_BURA if for_bura else ReasonCode.DRAWS_FACE_UP_TRUMP,
                trumps=len(kept) * for_bura,
            )
        is_partners = side_of(hand.trick.winner) == info_set.side
        return Reason(
            ReasonCode.FEEDS_PARTNER if is_partners else ReasonCode.GIVES_AWAY,
            points=points_of(laid),
        )
    if not still_to_answer:
        taken = points_of(laid) + sum(points_of(play.cards) for play in hand.trick.plays)
        trumps = sum(card.suit is trump for card in laid)
        return Reason(
            ReasonCode.TAKES_TRICK_WITH_TRUMPS if trumps else ReasonCode.TAKES_TRICK,
            0,
            taken,
            trumps,
        )
    opponents = variant.clockwise_from(move.seat)[1 : still_to_answer + 1 : 2]
    seats = sum(1 << seat for seat in opponents)
    beaten = chance_of_cover(beliefs.deals, beliefs.weights, seats, bits_of(whole, trump))
    return Reason(
        ReasonCode.EMPTIES_STOCK if empties_stock else ReasonCode.BEATEN_SOMETIMES, min(beaten, 1)
    )
