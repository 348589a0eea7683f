"""What the networks are shown. A change here needs a newly trained model.

A cursor is the number of features written so far, and the row at which the next group starts.
"""

from math import comb

import numpy as np

from bura_coach.engine.kernel import state as s
from bura_coach.engine.kernel.bits import (
    ACES,
    BEATERS,
    FIRST_TRUMP,
    HIGHER,
    JACKS,
    QUEENS,
    SAME_SUIT,
    STRENGTH,
    TENS,
    TRUMPS,
    cheapest_cover,
    index_of_highest,
    points,
    suit_set,
)
from bura_coach.engine.kernel.greedy import least_points
from bura_coach.engine.kernel.jit import Ints, count, index_of_lowest, inner, tiny
from bura_coach.engine.kernel.state import at

Cursor = tuple[int, int]

NO_MOVE = s.BURA << s.VERB_SHIFT
"""A bura is never weighed against other moves, so its number stands for keeping every card."""

# Plain cards with no points are much alike. Then J to A, then each trump.
_KIND = np.array([6 + n if i >= FIRST_TRUMP else max(0, n - 3) for i, n in enumerate(STRENGTH)])
_KINDS = 15


def _chance_of_holding(unseen: int, useful: int, held: int, needed: int) -> float:
    if useful > unseen or held > unseen:
        return 1.0
    hands = (comb(useful, n) * comb(unseen - useful, held - n) for n in range(needed, held + 1))
    return sum(hands) / comb(unseen, held)


_HOLDS = np.array([_chance_of_holding(*index) for index in np.ndindex(32, 18, 6, 6)], np.float32)
_HOLDS = _HOLDS.reshape(32, 18, 6, 6)


@tiny
def _put(features: Ints, cursor: Cursor, value: int, values: int) -> Cursor:
    written, row = cursor
    features[written] = row + max(0, min(value, values - 1))
    return written + 1, row + values


@tiny
def _put_points(features: Ints, cursor: Cursor, total: int, state: Ints) -> Cursor:
    """Coarsely, and exactly when near to winning."""
    goal = 31 if s.has(state, s.DECLARING) else 61
    cursor = _put(features, cursor, total * 12 // goal, 13)
    return _put(features, cursor, goal - total, 24)


@tiny
def _put_cards(features: Ints, cursor: Cursor, cards: int, rivals: int, lengths: int) -> Cursor:
    """Each card's kind, how many `rivals` outrank it, and how many of its suit go with it."""
    written, row = cursor
    rest = cards
    while rest:
        card = index_of_lowest(rest)
        above = min(count(rivals & int(HIGHER[card])), 3)
        length = min(count(cards & int(SAME_SUIT[card])), lengths) - 1
        features[written] = row + (int(_KIND[card]) * 4 + above) * lengths + length
        written, rest = written + 1, rest & (rest - 1)
    return written, row + _KINDS * 4 * lengths


@tiny
def _longest_plain_suit(cards: int) -> int:
    longest = 0
    for suit in range(3):
        these = cards & suit_set(suit)
        if count(these) * 64 + points(these) > count(longest) * 64 + points(longest):
            longest = these
    return longest


@inner
def _put_table(features: Ints, state: Ints, seat: int) -> Cursor:
    """What every seat can see."""
    stock, trump, winning = at(state, s.STOCK_SIZE), at(state, s.TRUMP_CARD), at(state, s.WINNING)
    trump_is_held = not stock and not trump & at(state, s.SHOWN)
    holder = s.seat_after(state, at(state, s.TRUMP_DRAWN_BY), -seat)
    winner = s.seat_after(state, at(state, s.WINNER), -seat)
    cursor = _put(features, (0, 0), 0, 1)
    cursor = _put(features, cursor, stock // 2 + at(state, s.HAND_SIZE), 19)
    cursor = _put(features, cursor, int(STRENGTH[index_of_lowest(trump)]) + 1 if stock else 0, 10)
    cursor = _put(features, cursor, holder + 1 if trump_is_held else 0, 5)
    cursor = _put(features, cursor, s.seat_after(state, at(state, s.TURN), -seat), 4)
    cursor = _put(features, cursor, at(state, s.ANSWERS_DUE) * 4 + winner if winning else 0, 16)
    cursor = _put(features, cursor, count(winning) * 2 + int(winning & TRUMPS != 0), 12)
    return _put(features, cursor, (points(at(state, s.ON_TABLE)) + 2) // 3, 14)


@inner
def view_features(features: Ints, state: Ints, seat: int) -> Cursor:
    """What `seat` knows of the position, its own hand aside. It reads no hidden card."""
    side, unseen = seat & 1, s.unseen_by(state, seat)
    own_throws = points(at(state, s.FACE_DOWN + seat)) if seat < 2 else 0
    ours, theirs = least_points(state, seat), at(state, s.SHOWN_POINTS + 1 - side) + own_throws
    cursor = _put_table(features, state, seat)
    cursor = _put_points(features, cursor, ours, state)
    cursor = _put_points(features, cursor, theirs, state)
    cursor = _put(features, cursor, (ours - theirs + 63) // 6, 21)
    cursor = _put(features, cursor, at(state, s.UNSEEN_IN_PILE + side), 7)
    cursor = _put(features, cursor, at(state, s.UNSEEN_IN_PILE + 1 - side), 7)
    cursor = _put(features, cursor, count(unseen & TRUMPS), 9)
    cursor = _put(features, cursor, unseen >> (FIRST_TRUMP + 6), 8)
    cursor = _put(features, cursor, count(unseen & (ACES | TENS) & ~TRUMPS), 7)
    cursor = _put(features, cursor, count(unseen & (JACKS | QUEENS)), 9)
    return _put(features, cursor, count(_longest_plain_suit(unseen)), 9)


@inner
def move_features(features: Ints, cursor: Cursor, state: Ints, seat: int, move: int) -> int:
    """Adds what a move lays and what it keeps, as `seat` knows them. Returns the total written."""
    verb, laid, unseen = move >> s.VERB_SHIFT, move & s.CARDS_MASK, s.unseen_by(state, seat)
    kept, whole = at(state, s.HAND + seat) ^ laid, at(state, s.LAID + seat) | laid
    stock, seats = at(state, s.STOCK_SIZE), at(state, s.SEATS)
    draws_left = stock // seats - count(whole)
    cursor = _put(features, cursor, verb * 6 + count(laid), 36)
    cursor = _put_cards(features, cursor, kept, unseen, 3)
    cursor = _put_cards(features, cursor, laid, unseen, 2)
    cursor = _put(features, cursor, count(kept & TRUMPS) * 6 + count(kept), 36)
    longest = _longest_plain_suit(kept)
    cursor = _put(features, cursor, count(longest) * 4 + min(points(longest) // 7, 3), 24)
    if move == NO_MOVE:
        return cursor[0]
    # Near the stock's end it matters who takes the trick, since that says who draws last.
    ending = min(max(draws_left + 1, 0), 4) if stock else 5
    draws_last = int(verb == s.THROW) ^ at(state, s.FIRST_DRAWER)
    cursor = _put(features, cursor, (ending * 2 + draws_last) * 5 + count(kept & TRUMPS), 60)
    at_stake = points(at(state, s.ON_TABLE) | laid)
    ours, theirs = least_points(state, seat), at(state, s.SHOWN_POINTS + 1 - (seat & 1))
    cursor = _put(features, cursor, (points(laid) + 1) // 3 * 2 + int(verb == s.THROW), 24)
    cursor = _put_points(features, cursor, ours + at_stake, state)
    cursor = _put_points(features, cursor, theirs + at_stake, state)
    winning = at(state, s.WINNING) if verb == s.THROW else whole
    is_last = s.BEAT <= verb <= s.THROW and at(state, s.ANSWERS_DUE) == 1
    if winning and not is_last:
        holds = _HOLDS[min(count(unseen), 31)]
        size, top, bottom = (
            at(state, s.HAND_SIZE),
            index_of_highest(winning),
            index_of_lowest(winning),
        )
        risk = holds[count(unseen & int(BEATERS[bottom])), size, count(winning)]
        risk = min(risk, holds[count(unseen & int(BEATERS[top])), size, 1])
        cursor = _put(features, cursor, int(risk * 12 + 0.99) * 2 + int(verb == s.THROW), 26)
    return cursor[0]


@inner
def true_features(features: Ints, state: Ints) -> int:
    """Every hand, but not the stock's order, from the seat to play: for the value network."""
    seat, winning = at(state, s.TURN), at(state, s.WINNING)
    ours, theirs = s.true_points(state, seat & 1), s.true_points(state, 1 - (seat & 1))
    live = at(state, s.DECK) & ~(
        at(state, s.SHOWN) | at(state, s.FACE_DOWN) | at(state, s.FACE_DOWN + 1)
    )
    stock = live & ~(
        at(state, s.HAND) | at(state, s.HAND + 1) | at(state, s.HAND + 2) | at(state, s.HAND + 3)
    )
    cursor = _put_table(features, state, seat)
    cursor = _put_points(features, cursor, ours, state)
    cursor = _put_points(features, cursor, theirs, state)
    cursor = _put(features, cursor, (ours - theirs + 90) // 4, 46)
    cursor = _put(features, cursor, count(stock & TRUMPS), 10)
    cursor = _put(features, cursor, points(stock) // 8, 14)
    for side in range(2):
        cursor = _put(
            features, cursor, 31 - least_points(state, s.seat_after(state, seat, side)), 16
        )
    for step in range(at(state, s.SEATS)):
        other = s.seat_after(state, seat, step)
        held, next_hand = (
            at(state, s.HAND + other),
            at(state, s.HAND + s.seat_after(state, other, 1)),
        )
        rivals = next_hand | at(state, s.HAND + s.seat_after(state, other, -1))
        longest, trumps = _longest_plain_suit(held), held & TRUMPS
        covers = cheapest_cover(held | at(state, s.LAID + other), winning)
        is_safe = int(not cheapest_cover(next_hand, longest))
        cursor = _put_cards(features, cursor, held, rivals, 2)
        cursor = _put(features, cursor, count(trumps) * 6 + count(held), 36)
        cursor = _put(
            features, cursor, (count(longest) * 2 + is_safe) * 3 + min(points(longest) // 10, 2), 36
        )
        cursor = _put(features, cursor, int(covers != 0) + int(covers & TRUMPS != 0), 3)
        cursor = _put(
            features, cursor, count(trumps) * 2 + int(not cheapest_cover(next_hand, trumps)), 12
        )
    return cursor[0]
