"""Bounds on the points in a seat's own pile, of which it may not have seen every card."""

from bura_coach.engine.kernel import state as s
from bura_coach.engine.kernel.bits import ACES, BLANKS, JACKS, KINGS, QUEENS, TENS, cheapest, points
from bura_coach.engine.kernel.jit import Ints, count, inner, tiny
from bura_coach.engine.kernel.state import at


@tiny
def fewest_points(cards: int, how_many: int) -> int:
    total = 0
    for rank in (BLANKS, JACKS, QUEENS, KINGS, TENS, ACES):
        taken = cheapest(cards & rank, how_many)
        total, how_many = total + points(taken), how_many - count(taken)
    return total


@inner
def least_points(state: Ints, seat: int) -> int:
    shown, hidden = at(state, s.SHOWN_POINTS + (seat & 1)), at(state, s.UNSEEN_IN_PILE + (seat & 1))
    return shown + fewest_points(s.unseen_by(state, seat), hidden) if hidden else shown


@inner
def most_points(state: Ints, seat: int) -> int:
    shown, hidden = at(state, s.SHOWN_POINTS + (seat & 1)), at(state, s.UNSEEN_IN_PILE + (seat & 1))
    unseen = s.unseen_by(state, seat)
    return shown + points(unseen) - fewest_points(unseen, count(unseen) - hidden)
