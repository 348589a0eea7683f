"""The arena's fixed `greedy` baseline, and hands played out by it. Do not improve its play."""

from bura_coach.engine.kernel import state as s
from bura_coach.engine.kernel.bits import (
    BEATERS,
    SAME_SUIT,
    cheapest,
    cheapest_cover,
    lowest,
    points,
)
from bura_coach.engine.kernel.jit import Ints, count, index_of_lowest, inner, tiny
from bura_coach.engine.kernel.piles import least_points
from bura_coach.engine.kernel.state import at, move_of


@inner
def greedy_move(state: Ints) -> int:
    seat, winning = at(state, s.TURN), at(state, s.WINNING)
    held = at(state, s.HAND + seat)
    if s.is_bura(state, held):
        return move_of(s.BURA, held)
    if s.may_declare(state) and least_points(state, seat) >= 31:
        return move_of(s.DECLARE, 0)
    if s.may_take_over(state, held) if winning else s.is_full_suit(state, held):
        return move_of(s.MALYUTKA if winning else s.LEAD, held)
    if not winning:
        return move_of(s.LEAD, lowest(held))
    laid = at(state, s.LAID + seat)
    cover = cheapest_cover(held | laid, winning)
    if cover:
        return move_of(s.BEAT, cover & held)
    return move_of(s.THROW, cheapest(held, count(winning) - count(laid)))


@inner
def greedy_playout(state: Ints) -> int:
    """Plays the hand to its end, and returns the result."""
    is_five_card = at(state, s.SEATS) == 2 and at(state, s.FULL_HAND) == 5
    is_common = is_five_card and not s.has(state, s.HIDDEN_THROWS) and not at(state, s.FIRST_DRAWER)
    while at(state, s.RESULT) == s.PLAYING:
        if is_common and not at(state, s.WINNING):
            _play_single_card_tricks(state)
        if at(state, s.RESULT) == s.PLAYING:
            s.play(state, greedy_move(state))
    return at(state, s.RESULT)


@tiny
def _play_single_card_tricks(state: Ints) -> None:
    """Five-card's common case, in registers and without branches, until a hand is all one suit."""
    leader, stock = at(state, s.TURN), at(state, s.STOCK_SIZE)
    leading, answering = at(state, s.HAND + leader), at(state, s.HAND + 1 - leader)
    taken = 0  # By side 0.
    before = leading | answering
    while leading:
        led = index_of_lowest(leading)
        one_suit = (leading & ~int(SAME_SUIT[led]) == 0) | (
            answering & ~int(SAME_SUIT[index_of_lowest(answering)]) == 0
        )
        if one_suit & (count(leading) == 5):
            break
        beaters = answering & int(BEATERS[led])
        swap = -int(beaters != 0)
        answer = lowest(beaters | (answering & ~swap))
        leading, answering = leading & (leading - 1), answering ^ answer
        leader ^= swap & 1
        taken |= (1 << led | answer) & (leader - 1)
        exchanged = (leading ^ answering) & swap
        leading, answering = leading ^ exchanged, answering ^ exchanged
        if stock:
            stock -= 2
            leading |= at(state, s.STOCK + stock + 1)
            answering |= at(state, s.STOCK + stock)
    if leading | answering != before:
        # Only what greedy play and the result depend on is brought up to date.
        state[s.HAND + leader], state[s.HAND + 1 - leader] = leading, answering
        state[s.TURN], state[s.STOCK_SIZE], state[s.HAND_SIZE] = leader, stock, count(leading)
        state[s.SHOWN_POINTS] += points(taken)
        if not leading:
            state[s.RESULT] = s.result_of_count(at(state, s.SHOWN_POINTS))
