"""Results that hold however the unseen cards lie. Each function reads one seat's state only."""

import numpy as np

from bura_coach.engine.kernel import state as s
from bura_coach.engine.kernel.bits import (
    ACES,
    TRUMPS,
    cheapest,
    cheapest_cover,
    next_of_same_size,
    points,
    suit_set,
)
from bura_coach.engine.kernel.endgame import solve
from bura_coach.engine.kernel.jit import Ints, count, entry, inner, tiny
from bura_coach.engine.kernel.piles import fewest_points
from bura_coach.engine.kernel.playouts import WAIT
from bura_coach.engine.kernel.scratch import Scratch
from bura_coach.engine.kernel.state import at

UNPROVED = s.PLAYING

MOST_STEPS = 150_000
"""Of the solver, for one move. Only a lead of three cards or more can need so many."""


@tiny
def _won_by(side: int) -> int:
    return s.SIDE_1_WON if side else s.SIDE_0_WON


@inner
def _may_be_bura(state: Ints, surely: int, maybe: int) -> bool:
    """Whether a hand of all of `surely`, and some of `maybe`, can be one."""
    if at(state, s.HAND_SIZE) < at(state, s.FULL_HAND):
        return False
    for kind in range(5):
        group = ACES if kind == 4 else suit_set(kind)
        counts = group == TRUMPS or s.has(state, s.THREE_ACES if kind == 4 else s.MOLODKA)
        is_full = count((surely | maybe) & group) >= at(state, s.FULL_HAND)
        if counts and is_full and not surely & ~group:
            return True
    return False


@inner
def _may_be_malyutka(state: Ints, cards: int) -> bool:
    size = at(state, s.FULL_HAND)
    for suit in range(3):
        if s.may_take_over(state, cheapest(cards & suit_set(suit), size)):
            return at(state, s.HAND_SIZE) == size
    return False


@inner
def _after(state: Ints, seat: int, move: int, after: Ints) -> int:
    """Makes a play face up and draws nothing. Returns how many cards each seat is to draw."""
    s.copy_state(state, after)
    if move == WAIT:
        return 0
    after[s.HAND + seat] &= ~(move & s.CARDS_MASK)
    return s.play_in_public(after, move >> s.VERB_SHIFT, move & s.CARDS_MASK, 0)


@inner
def _by_points(state: Ints, seat: int, move: int, after: Ints) -> tuple[int, int]:
    """The result and the winner's fewest points, if the trick is sure to decide the hand."""
    side, pool, trump = seat & 1, s.unseen_by(state, seat), at(state, s.TRUMP_CARD)
    _after(state, seat, move, after)
    held = kept = at(after, s.HAND + seat)
    to_come = own_to_come = may_have_bura = 0  # The last has a bit for each side.
    while at(after, s.WINNING):
        other = at(after, s.TURN)
        laid, winning = at(after, s.LAID + other), at(after, s.WINNING)
        cards = pool if other == at(after, s.TRUMP_DRAWN_BY) else pool & ~trump
        cards, size = held if other == seat else cards, count(winning) - count(laid)
        if not laid and _may_be_malyutka(after, cards):
            return UNPROVED, 0
        if (other ^ at(after, s.WINNER)) & 1 and cheapest_cover(laid | cards, winning):
            return UNPROVED, 0
        may_have_bura |= int(not laid and _may_be_bura(after, 0, cards)) << (other & 1)
        if other == seat:
            kept, own_to_come = 0, fewest_points(held, size)
        else:
            to_come += size
        s.play_in_public(after, s.THROW, 0, 0)

    taker, is_over = at(after, s.TURN) & 1, not at(after, s.HAND_SIZE)
    if s.has(state, s.DECLARING) and not is_over:
        total = _known_to_declarer(state, seat, move, after, to_come)
        is_sure = total >= 31 and not may_have_bura >> (1 - taker) & 1
        return _won_by(taker) if is_sure else UNPROVED, total

    stock, holder = at(after, s.STOCK_SIZE), at(after, s.TRUMP_DRAWN_BY)
    for winner in range(2):
        hidden = to_come * int(winner == taker)
        total = at(after, s.SHOWN_POINTS + winner) + own_to_come * int(winner == taker)
        if winner == side:
            hidden += at(state, s.UNSEEN_IN_PILE + side)
        elif s.has(state, s.HIDDEN_THROWS):
            total += points(at(state, s.FACE_DOWN + seat))
        total += fewest_points(pool, hidden)
        may_draw_trump = (stock or holder & 1 != winner) and not at(after, s.SHOWN) & trump
        cards = pool | trump if may_draw_trump else pool & ~trump
        if winner != side and _may_be_bura(after, 0 if stock else kept, held | cards):
            continue
        if winner == side or at(state, s.SEATS) > 2:
            may_have_bura |= int(_may_be_bura(after, 0, cards & ~held)) << (1 - winner)
        if total > 60 and not may_have_bura >> (1 - winner) & 1:
            return _won_by(winner), total
    return UNPROVED, 0


@tiny
def _known_to_declarer(state: Ints, seat: int, move: int, after: Ints, to_come: int) -> int:
    """The fewest points that the taker can know it has. It does not see a face-down throw."""
    taker = at(after, s.TURN)
    total, hidden = at(after, s.SHOWN_POINTS + taker), at(state, s.UNSEEN_IN_PILE + taker)
    if taker == seat:
        return total + fewest_points(s.unseen_by(state, seat), hidden + to_come)
    thrown = 0 if move == WAIT else move & s.CARDS_MASK
    not_shown = at(state, s.DECK) & ~at(state, s.SHOWN)
    return total - points(thrown) + fewest_points(not_shown, hidden + count(thrown))


@inner
def _by_last_answer(state: Ints, seat: int, move: int, after: Ints, scratch: Scratch) -> int:
    """An answer that empties the stock: the result, if it is the same whatever the seat draws."""
    draws = _after(state, seat, move, after)
    trump, kept = at(after, s.TRUMP_CARD), at(after, s.HAND + seat)
    rest = at(after, s.DECK) & ~at(after, s.SHOWN)
    if at(after, s.TRUMP_DRAWN_BY) == seat:
        kept, draws = kept | trump, draws - 1
    pool = rest & ~kept & ~trump
    drawn, result = cheapest(pool, draws), UNPROVED
    while drawn >= 0:
        after[s.HAND + seat], after[s.HAND + 1 - seat] = kept | drawn, rest & ~(kept | drawn)
        scratch.solver_steps[0] += 1
        found = solve(after, scratch)
        if result != UNPROVED and found != result:
            return UNPROVED
        drawn, result = next_of_same_size(drawn, pool), found
    return result


@inner
def _against_malyutka(state: Ints, seat: int, after: Ints, scratch: Scratch) -> int:
    """The seat must choose between beating and throwing before it knows what it will draw."""
    held = at(state, s.HAND + seat)
    thrown = _by_last_answer(state, seat, s.move_of(s.THROW, held), after, scratch)
    if not cheapest_cover(held | at(state, s.LAID + seat), at(state, s.WINNING)):
        return thrown
    beaten = _by_last_answer(state, seat, s.move_of(s.BEAT, held), after, scratch)
    if thrown == _won_by(seat) or beaten == _won_by(seat):
        return _won_by(seat)
    if thrown == UNPROVED or beaten == UNPROVED:
        return UNPROVED
    return min(thrown, beaten) if seat else max(thrown, beaten)


@inner
def _by_last_round(state: Ints, seat: int, move: int, states: Ints, scratch: Scratch) -> int:
    """With two seats and open throws, a trick that empties the stock leaves nothing hidden.

    The other seat answers before it knows this one's cards, so every answer must end alike.
    """
    led = states[0]
    _after(state, seat, move, led)
    winning, stock = at(led, s.WINNING), at(state, s.STOCK_SIZE)
    if not stock or at(state, s.SEATS) > 2 or s.has(state, s.HIDDEN_THROWS):
        return UNPROVED
    if not at(led, s.STOCK_SIZE):
        return _by_last_answer(state, seat, move, states[1], scratch)
    if 2 * count(winning) < stock:
        return UNPROVED
    pool, laid = s.unseen_by(led, seat), at(led, s.LAID + 1 - seat)
    result = _won_by(1 - seat) if not laid and _may_be_bura(led, 0, pool) else UNPROVED
    last_step = scratch.solver_steps[0] + MOST_STEPS
    for verb in range(s.BEAT, s.MALYUTKA + 1):
        size = at(led, s.FULL_HAND) if verb == s.MALYUTKA else count(winning) - count(laid)
        cards = cheapest(pool, size)
        if verb == s.MALYUTKA and (laid or not _may_be_malyutka(led, pool)):
            break
        while cards >= 0:
            answer, found = s.move_of(verb, cards), result
            if verb == s.MALYUTKA:
                is_legal = s.may_take_over(led, cards) and not cards & TRUMPS
                if is_legal:
                    _after(led, seat, answer, states[1])
                    found = _against_malyutka(states[1], seat, states[2], scratch)
            else:
                is_legal = verb == s.THROW or cheapest_cover(cards | laid, winning) != 0
                if is_legal:
                    found = _by_last_answer(led, seat, answer, states[1], scratch)
            differs = found == UNPROVED or (result != UNPROVED and found != result)
            if is_legal and (differs or scratch.solver_steps[0] > last_step):
                return UNPROVED
            cards, result = next_of_same_size(cards, pool), found
    return result


@entry
def prove(state: Ints, seat: int, moves: Ints, scratch: Scratch) -> Ints:
    """By play, or `WAIT`: its result or `UNPROVED`, and the winner's points if those prove it."""
    proved, states = np.zeros((len(moves), 2), np.int64), np.zeros((3, s.STATE_SIZE), np.int64)
    for row in range(len(moves)):
        result, total = _by_points(state, seat, moves[row], states[0])
        if result == UNPROVED:
            result, total = _by_last_round(state, seat, moves[row], states, scratch), 0
        proved[row, 0], proved[row, 1] = result, total
    return proved
