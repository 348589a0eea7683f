"""Writing groups of features, of which each has rows of its own in a network's first layer.

A cursor is the number of features written so far, and the row at which the next group starts.
"""

import numpy as np

from bura_coach.engine.kernel import state as s
from bura_coach.engine.kernel.bits import (
    FIRST_TRUMP,
    HIGHER,
    SAME_SUIT,
    STRENGTH,
    TRUMPS,
    index_of_highest,
    points,
    suit_set,
)
from bura_coach.engine.kernel.jit import Ints, count, index_of_lowest, inner, tiny
from bura_coach.engine.kernel.state import at

Cursor = tuple[int, int]

# Plain cards with no points are much alike. Then J to A, then each trump.
KIND = np.array([6 + n if i >= FIRST_TRUMP else max(0, n - 3) for i, n in enumerate(STRENGTH)])
KINDS = 15


@tiny
def put(features: Ints, cursor: Cursor, value: int, values: int) -> Cursor:
    written, row = cursor
    features[written] = row + max(0, min(value, values - 1))
    return written + 1, row + values


@tiny
def put_if(features: Ints, cursor: Cursor, applies: bool, value: int, values: int) -> Cursor:
    return cursor[0] + int(applies), put(features, cursor, value, values)[1]


@tiny
def put_points(features: Ints, cursor: Cursor, total: int, state: Ints) -> Cursor:
    """Coarsely, and exactly when near to winning."""
    goal = 31 if s.has(state, s.DECLARING) else 61
    cursor = put(features, cursor, total * 12 // goal, 13)
    return put(features, cursor, goal - total, 24)


@tiny
def put_cards(features: Ints, cursor: Cursor, cards: int, rivals: int, lengths: int) -> Cursor:
    """Each card's kind, how many `rivals` outrank it, and how many of its suit go with it."""
    written, row = cursor
    rest = cards
    while rest:
        card = index_of_lowest(rest)
        above = min(count(rivals & int(HIGHER[card])), 3)
        length = min(count(cards & int(SAME_SUIT[card])), lengths) - 1
        features[written] = row + (int(KIND[card]) * 4 + above) * lengths + length
        written, rest = written + 1, rest & (rest - 1)
    return written, row + KINDS * 4 * lengths


@tiny
def put_outranked(features: Ints, cursor: Cursor, cards: int, rivals: int) -> Cursor:
    """Each card's kind, with how many `rivals` of its suit it outranks, and whether they score."""
    written, row = cursor
    while cards:
        card = index_of_lowest(cards)
        below = rivals & int(SAME_SUIT[card]) & ((1 << card) - 1)
        worth = min(int(KIND[index_of_highest(below)]), 4) >> 1 if below & ~TRUMPS else 0
        features[written] = row + (int(KIND[card]) * 5 + min(count(below), 4)) * 3 + worth
        written, cards = written + 1, cards & (cards - 1)
    return written, row + KINDS * 15


@tiny
def top_kind(cards: int) -> int:
    """From 1, with 0 for no cards."""
    return int(KIND[index_of_highest(cards)]) + 1 if cards else 0


@tiny
def bottom_kind(cards: int) -> int:
    return int(KIND[index_of_lowest(cards)]) + 1 if cards else 0


@tiny
def suit_around(cards: int) -> int:
    """The whole suit of the highest card."""
    return int(SAME_SUIT[index_of_highest(cards)]) if cards else 0


@tiny
def longest_plain_suit(cards: int) -> int:
    longest = 0
    for suit in range(3):
        these = cards & suit_set(suit)
        if count(these) * 64 + points(these) > count(longest) * 64 + points(longest):
            longest = these
    return longest


@inner
def put_table(features: Ints, state: Ints, seat: int) -> Cursor:
    """What every seat can see."""
    stock, trump, winning = at(state, s.STOCK_SIZE), at(state, s.TRUMP_CARD), at(state, s.WINNING)
    trump_is_held = not stock and not trump & at(state, s.SHOWN)
    holder = s.seat_after(state, at(state, s.TRUMP_DRAWN_BY), -seat)
    winner = s.seat_after(state, at(state, s.WINNER), -seat)
    cursor = put(features, (0, 0), 0, 1)
    cursor = put(features, cursor, stock // 2 + at(state, s.HAND_SIZE), 19)
    cursor = put(features, cursor, int(STRENGTH[index_of_lowest(trump)]) + 1 if stock else 0, 10)
    cursor = put(features, cursor, holder + 1 if trump_is_held else 0, 5)
    cursor = put(features, cursor, s.seat_after(state, at(state, s.TURN), -seat), 4)
    cursor = put(features, cursor, at(state, s.ANSWERS_DUE) * 4 + winner if winning else 0, 16)
    cursor = put(features, cursor, count(winning) * 2 + int(winning & TRUMPS != 0), 12)
    return put(features, cursor, (points(at(state, s.ON_TABLE)) + 2) // 3, 14)


@inner
def put_house_and_trick(features: Ints, cursor: Cursor, state: Ints) -> Cursor:
    """Each house rule that is in force, and the cards to cover."""
    is_short_hand, winning = at(state, s.FULL_HAND) == 3, at(state, s.WINNING)
    cursor = put_if(features, cursor, s.has(state, s.MOLODKA), 0, 1)
    cursor = put_if(features, cursor, s.has(state, s.THREE_ACES), 0, 1)
    cursor = put_if(features, cursor, not s.has(state, s.MALYUTKA_OVER_A_LEAD), 0, 1)
    cursor = put_if(features, cursor, s.has(state, s.HIDDEN_THROWS) and not is_short_hand, 0, 1)
    cursor = put_if(features, cursor, is_short_hand and count(at(state, s.DECK)) > 20, 0, 1)
    rounds = at(state, s.STOCK_SIZE) // at(state, s.SEATS)
    cursor = put_if(features, cursor, at(state, s.FIRST_DRAWER) != 0, rounds, 6)
    cursor = put_if(features, cursor, at(state, s.TAKEN_OVER) != 0, 0, 1)
    cursor = put_if(features, cursor, winning != 0, top_kind(winning), KINDS + 1)
    return put_if(features, cursor, count(winning) > 1, bottom_kind(winning), KINDS + 1)
