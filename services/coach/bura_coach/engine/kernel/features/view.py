"""What a seat knows of a position, and of each of its moves. Nothing here reads a hidden card."""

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
    TENS,
    TRUMPS,
    index_of_highest,
    points,
)
from bura_coach.engine.kernel.features.groups import (
    KINDS,
    Cursor,
    bottom_kind,
    longest_plain_suit,
    put,
    put_cards,
    put_house_and_trick,
    put_if,
    put_outranked,
    put_points,
    put_table,
    suit_around,
    top_kind,
)
from bura_coach.engine.kernel.jit import Ints, count, index_of_lowest, inner, tiny
from bura_coach.engine.kernel.piles import least_points
from bura_coach.engine.kernel.state import at

NO_MOVE = s.BURA << s.VERB_SHIFT
"""A bura is never weighed against other moves, so its number stands for keeping every card."""

FIRST_MOVE_ROW = 1344
ROWS = FIRST_MOVE_ROW + 1376


def _chance_of_holding(unseen: int, useful: int, held: int, needed: int) -> float:
    if useful > unseen or held > unseen:
        return 1.0
    hands = (comb(useful, n) * comb(unseen - useful, held - n) for n in range(needed, held + 1))
    return sum(hands) / comb(unseen, held)


_HOLDS = np.array([_chance_of_holding(*index) for index in np.ndindex(32, 18, 6, 6)], np.float32)
_HOLDS = _HOLDS.reshape(32, 18, 6, 6)


@inner
def view_features(features: Ints, state: Ints, seat: int) -> Cursor:
    """All but the seat's own hand."""
    side, unseen = seat & 1, s.unseen_by(state, seat)
    own_throws = points(at(state, s.FACE_DOWN + seat)) if seat < 2 else 0
    ours, theirs = least_points(state, seat), at(state, s.SHOWN_POINTS + 1 - side) + own_throws
    cursor = put_table(features, state, seat)
    cursor = put_points(features, cursor, ours, state)
    cursor = put_points(features, cursor, theirs, state)
    cursor = put(features, cursor, (ours - theirs + 63) // 6, 21)
    cursor = put(features, cursor, at(state, s.UNSEEN_IN_PILE + side), 7)
    cursor = put(features, cursor, at(state, s.UNSEEN_IN_PILE + 1 - side), 7)
    cursor = put(features, cursor, count(unseen & TRUMPS), 9)
    cursor = put(features, cursor, unseen >> (FIRST_TRUMP + 6), 8)
    cursor = put(features, cursor, count(unseen & (ACES | TENS) & ~TRUMPS), 7)
    cursor = put(features, cursor, count(unseen & (JACKS | QUEENS)), 9)
    cursor = put(features, cursor, count(longest_plain_suit(unseen)), 9)

    cursor = put_house_and_trick(features, cursor, state)
    cursor = put(features, cursor, points(unseen) // 4, 31)
    cursor = put(features, cursor, count(unseen & ACES) * 5 + count(unseen & TENS), 25)
    cursor = put_if(features, cursor, s.has(state, s.HIDDEN_THROWS), own_throws // 3, 12)
    hidden = at(state, s.UNSEEN_IN_PILE + side)
    cursor = put_if(features, cursor, hidden > 6, hidden - 7, 10)
    for step in range(1, at(state, s.SEATS)):
        other = s.seat_after(state, seat, step)
        cursor = _put_play(features, cursor, state, s.LAST_PLAY + other)
        cursor = _put_play(features, cursor, state, s.PLAY_BEFORE + other)
    if at(state, s.SEATS) == 2:  # With two seats, one's own last play fixes the order of theirs.
        cursor = _put_play(features, cursor, state, s.LAST_PLAY + seat)
    return cursor


@tiny
def _put_play(features: Ints, cursor: Cursor, state: Ints, field: int) -> Cursor:
    """What a seat did, with what, and against what."""
    play, faced = at(state, field), at(state, field + s.FACED)
    verb, cards = (play >> s.VERB_SHIFT) % s.MALYUTKA, play & s.CARDS_MASK
    is_several = int(max(count(cards), count(faced)) > 1)
    laid = (verb * 2 + is_several) * (KINDS + 1) + top_kind(cards)
    cursor = put_if(features, cursor, play != 0, laid, 6 * (KINDS + 1))
    met = (int(verb == s.THROW) * 2 + is_several) * (KINDS + 1) + bottom_kind(faced)
    return put_if(features, cursor, faced != 0, met, 4 * (KINDS + 1))


@inner
def move_features(features: Ints, shared: int, state: Ints, seat: int, move: int) -> Cursor:
    """What a move lays and what it keeps, after the `shared` features of the view."""
    verb, laid, unseen = move >> s.VERB_SHIFT, move & s.CARDS_MASK, s.unseen_by(state, seat)
    kept, whole = at(state, s.HAND + seat) ^ laid, at(state, s.LAID + seat) | laid
    stock, trumps, is_move = at(state, s.STOCK_SIZE), count(kept & TRUMPS), move != NO_MOVE
    is_throw, longest = int(verb == s.THROW), longest_plain_suit(kept)
    cursor = put(features, (shared, FIRST_MOVE_ROW), verb * 6 + count(laid), 36)
    cursor = put_cards(features, cursor, kept, unseen, 3)
    cursor = put_cards(features, cursor, laid, unseen, 2)
    cursor = put(features, cursor, trumps * 6 + count(kept), 36)
    cursor = put(features, cursor, count(longest) * 4 + min(points(longest) // 7, 3), 24)

    # Near the stock's end it matters who takes the trick, since that says who draws last.
    ending = min(max(stock // at(state, s.SEATS) - count(whole) + 1, 0), 4) if stock else 5
    draws_last = is_throw ^ at(state, s.FIRST_DRAWER)
    cursor = put_if(features, cursor, is_move, (ending * 2 + draws_last) * 5 + trumps, 60)
    cursor = put_if(features, cursor, is_move, (points(laid) + 1) // 3 * 2 + is_throw, 24)
    at_stake, written = points(at(state, s.ON_TABLE) | laid), cursor[0]
    ours, theirs = least_points(state, seat), at(state, s.SHOWN_POINTS + 1 - (seat & 1))
    cursor = put_points(features, cursor, ours + at_stake, state)
    cursor = put_points(features, cursor, theirs + at_stake, state)
    cursor = (cursor[0] if is_move else written), cursor[1]
    winning = at(state, s.WINNING) if is_throw else whole
    is_last = s.BEAT <= verb <= s.THROW and at(state, s.ANSWERS_DUE) == 1
    is_open = is_move and winning != 0 and not is_last
    risk = _risk_of_cover(state, unseen, winning) if is_open else 0.0
    cursor = put_if(features, cursor, is_open, int(risk * 12 + 0.99) * 2 + is_throw, 26)

    cursor = put_outranked(features, cursor, kept, unseen)
    cursor = put_outranked(features, cursor, laid, unseen)
    to_come = min(count(unseen & suit_around(longest)), 7)
    cursor = put(features, cursor, count(longest) * 8 + to_come, 48)
    second = count(longest_plain_suit(kept ^ longest))
    cursor = put(features, cursor, (min(count(longest), 4) * 3 + second) * 5 + min(trumps, 4), 75)
    cursor = put_if(features, cursor, s.has(state, s.THREE_ACES), count(kept & ACES), 4)
    left = min(count(kept & suit_around(laid)), 3) * 6 + min(count(unseen & suit_around(laid)), 5)
    cursor = put_if(features, cursor, laid != 0, min(verb, 2) * 24 + left, 72)
    rival = s.seat_after(state, seat, 1)
    cursor = _put_suit_clues(
        features, cursor, state, s.LAST_PLAY + rival, winning, longest, is_open
    )
    return _put_suit_clues(
        features, cursor, state, s.PLAY_BEFORE + rival, winning, longest, is_open
    )


@tiny
def _risk_of_cover(state: Ints, unseen: int, winning: int) -> float:
    holds, size = _HOLDS[min(count(unseen), 31)], at(state, s.HAND_SIZE)
    every = holds[count(unseen & int(BEATERS[index_of_lowest(winning)])), size, count(winning)]
    top = holds[count(unseen & int(BEATERS[index_of_highest(winning)])), size, 1]
    return float(min(every, top))


@tiny
def _put_suit_clues(
    features: Ints,
    cursor: Cursor,
    state: Ints,
    field: int,
    winning: int,
    longest: int,
    is_open: bool,
) -> Cursor:
    """What a play by the next seat says of the suit that it will face, and of the one kept."""
    play, faced = at(state, field), at(state, field + s.FACED)
    verb, cards = (play >> s.VERB_SHIFT) % s.MALYUTKA, play & s.CARDS_MASK
    suit, above = suit_around(winning), int(HIGHER[index_of_highest(winning | 1)])
    laid = int(cards & suit != 0) + int(cards & above != 0)
    met = int(faced & suit != 0) + int(faced & above != 0)
    trumped = int(cards & TRUMPS != 0)
    seen = ((verb * 3 + laid) * 3 + met) * 2 + trumped
    cursor = put_if(features, cursor, is_open and play != 0, seen, 54)
    suit = suit_around(longest)
    seen = (verb * 2 + int(cards & suit != 0)) * 2 + int(faced & suit != 0)
    return put_if(features, cursor, (cards | faced) & suit != 0, seen, 12)
