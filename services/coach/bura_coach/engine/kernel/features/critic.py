"""Every hand, but not the stock's order, from the seat to play."""

from bura_coach.engine.kernel import state as s
from bura_coach.engine.kernel.bits import ACES, TRUMPS, cheapest_cover, points
from bura_coach.engine.kernel.features.groups import (
    KINDS,
    Cursor,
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
from bura_coach.engine.kernel.jit import Ints, count, inner, tiny
from bura_coach.engine.kernel.piles import least_points
from bura_coach.engine.kernel.state import at

ROWS = 2688


@tiny
def _hand(state: Ints, steps: int) -> int:
    return at(state, s.HAND + s.seat_after(state, at(state, s.TURN), steps))


@inner
def critic_features(features: Ints, state: Ints) -> Cursor:
    seat, seats = at(state, s.TURN), at(state, s.SEATS)
    ours, theirs = s.true_points(state, seat & 1), s.true_points(state, 1 - (seat & 1))
    stock = at(state, s.DECK) & ~at(state, s.SHOWN)
    for field in range(s.HAND, s.STOCK):
        stock &= ~at(state, field)
    cursor = put_table(features, state, seat)
    cursor = put_points(features, cursor, ours, state)
    cursor = put_points(features, cursor, theirs, state)
    cursor = put(features, cursor, (ours - theirs + 90) // 4, 46)
    cursor = put(features, cursor, count(stock & TRUMPS), 10)
    cursor = put(features, cursor, points(stock) // 8, 14)
    for side in range(2):
        known = least_points(state, s.seat_after(state, seat, side))
        cursor = put(features, cursor, 31 - known, 16)
    for step in range(seats):
        held, next_hand = _hand(state, step), _hand(state, step + 1)
        longest, trumps, cover = longest_plain_suit(held), held & TRUMPS, _cover(state, step)
        is_safe = int(not cheapest_cover(next_hand, longest))
        cursor = put_cards(features, cursor, held, next_hand | _hand(state, step - 1), 2)
        cursor = put(features, cursor, count(trumps) * 6 + count(held), 36)
        run = (count(longest) * 2 + is_safe) * 3 + min(points(longest) // 10, 2)
        cursor = put(features, cursor, run, 36)
        cursor = put(features, cursor, int(cover != 0) + int(cover & TRUMPS != 0), 3)
        is_safe = int(not cheapest_cover(next_hand, trumps))
        cursor = put(features, cursor, count(trumps) * 2 + is_safe, 12)

    cursor = put_house_and_trick(features, cursor, state)
    cursor = put(features, cursor, top_kind(stock & TRUMPS), KINDS + 1)
    for step in range(seats):
        held, cover = _hand(state, step), _cover(state, step)
        longest = longest_plain_suit(held)
        cursor = put_outranked(
            features, cursor, held, _hand(state, step + 1) | _hand(state, step - 1)
        )
        to_come = min(count(stock & suit_around(longest)), 7)
        cursor = put(features, cursor, count(longest) * 8 + to_come, 48)
        second = count(longest_plain_suit(held ^ longest))
        shape = (min(count(longest), 4) * 3 + second) * 5 + min(count(held & TRUMPS), 4)
        cursor = put(features, cursor, shape, 75)
        cursor = put(features, cursor, points(held) // 3, 16)
        cursor = put_if(features, cursor, cover != 0, top_kind(cover), KINDS + 1)
        cursor = put_if(features, cursor, s.has(state, s.THREE_ACES), count(held & ACES), 4)
    return cursor


@tiny
def _cover(state: Ints, steps: int) -> int:
    laid = at(state, s.LAID + s.seat_after(state, at(state, s.TURN), steps))
    return cheapest_cover(_hand(state, steps) | laid, at(state, s.WINNING))
