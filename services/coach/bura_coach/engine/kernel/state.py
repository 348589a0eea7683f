"""One hand as an array of numbers, and the rules that change it. A move is `verb << 40 | cards`."""

from bura_coach.engine.kernel.bits import (
    ACES,
    TRUMPS,
    cheapest_cover,
    is_one_suit,
    points,
    random_below,
    suit_set,
)
from bura_coach.engine.kernel.jit import Ints, count, inner, tiny

LEAD, BEAT, THROW, MALYUTKA, DECLARE, BURA = range(6)
VERB_SHIFT = 40
CARDS_MASK = (1 << VERB_SHIFT) - 1
MOST_MOVES = 32

# The result, in half wins for side 0.
PLAYING, SIDE_1_WON, DRAWN, SIDE_0_WON = -1, 0, 1, 2

# What every seat knows.
SEATS, FULL_HAND, DECK, FLAGS, TRUMP_CARD = range(5)
FIRST_DRAWER = 5  # In seats after the taker.
STOCK_SIZE, HAND_SIZE, TRUMP_DRAWN_BY, TRICKS, SHOWN, RESULT = range(6, 12)
TURN, WINNER, WINNING, ANSWERS_DUE, TAKEN_OVER, ON_TABLE = range(12, 18)
LAID = 18  # By seat, its shown cards in this trick.
SHOWN_POINTS = LAID + 4  # By side.
UNSEEN_IN_PILE = SHOWN_POINTS + 2  # By side.
LAST_PLAY = UNSEEN_IN_PILE + 2  # By seat, as a move with its shown cards, or 0.
PLAY_BEFORE = LAST_PLAY + 4
FACED = 8  # This far after each play is the set that was winning when it was made.
# What only one seat knows.
HAND = LAST_PLAY + 2 * FACED  # By seat.
FACE_DOWN = HAND + 4  # By seat, of two, its hidden throws. They all lie in the other side's pile.
# What nobody knows.
STOCK = FACE_DOWN + 2  # One card each, from the face-up trump to the top.
LONGEST_STOCK = 30
STATE_SIZE = STOCK + LONGEST_STOCK

# The bits of FLAGS.
DECLARING, HIDDEN_THROWS, MOLODKA, THREE_ACES, MALYUTKA_OVER_A_LEAD = (1 << n for n in range(5))


@tiny
def move_of(verb: int, cards: int) -> int:
    return verb << VERB_SHIFT | cards


@tiny
def at(state: Ints, field: int) -> int:
    return int(state[field])


@tiny
def has(state: Ints, flag: int) -> bool:
    return at(state, FLAGS) & flag != 0


@tiny
def seat_after(state: Ints, seat: int, steps: int) -> int:
    return (seat + steps) & (at(state, SEATS) - 1)


@tiny
def true_points(state: Ints, side: int) -> int:
    return at(state, SHOWN_POINTS + side) + points(at(state, FACE_DOWN + 1 - side))


@tiny
def unseen_by(state: Ints, seat: int) -> int:
    """The cards that could be in another hand, or face down in this seat's pile."""
    own = at(state, HAND + seat) | (at(state, FACE_DOWN + seat) if seat < 2 else 0)
    under_stock = at(state, TRUMP_CARD) if at(state, STOCK_SIZE) else 0
    return at(state, DECK) & ~(at(state, SHOWN) | own | under_stock)


@tiny
def is_full_suit(state: Ints, cards: int) -> bool:
    return count(cards) == at(state, FULL_HAND) and is_one_suit(cards)


@tiny
def is_bura(state: Ints, cards: int) -> bool:
    if count(cards & TRUMPS) == at(state, FULL_HAND):
        return True
    if has(state, THREE_ACES) and count(cards & ACES) == at(state, FULL_HAND):
        return True
    return has(state, MOLODKA) and is_full_suit(state, cards)


@tiny
def may_take_over(state: Ints, cards: int) -> bool:
    """With a malyutka, if these cards are not a bura."""
    is_open = has(state, MALYUTKA_OVER_A_LEAD) and not at(state, TAKEN_OVER)
    return is_open and is_full_suit(state, cards)


@tiny
def drawer(state: Ints, taker: int, card: int) -> int:
    """Who gets that card of a draw, counting from 0. Card -1 is the last."""
    return seat_after(state, taker, at(state, FIRST_DRAWER) + card)


@tiny
def may_declare(state: Ints) -> bool:
    return has(state, DECLARING) and at(state, TRICKS) > 0 and not at(state, WINNING)


@tiny
def copy_state(source: Ints, target: Ints) -> None:
    for field in range(STATE_SIZE):
        target[field] = source[field]


@inner
def shuffle_stock(state: Ints, rng: Ints) -> None:
    for last in range(at(state, STOCK_SIZE) - 1, 1, -1):
        chosen = STOCK + 1 + random_below(rng, last)
        state[STOCK + last], state[chosen] = state[chosen], state[STOCK + last]


@inner
def legal_moves(state: Ints, moves: Ints) -> int:
    """Fills `moves`, a bura first, and returns how many there are."""
    held, winning = at(state, HAND + at(state, TURN)), at(state, WINNING)
    bura = held if is_bura(state, held) else -1
    found = int(bura == held)
    moves[0] = move_of(BURA, held)
    if not winning:
        for suit in range(4):
            cards = in_suit = held & suit_set(suit)
            while cards:
                moves[found] = move_of(LEAD, cards)
                found += cards != bura
                cards = (cards - 1) & in_suit
        if may_declare(state):
            moves[found] = move_of(DECLARE, 0)
            found += 1
        return found
    laid = at(state, LAID + at(state, TURN))
    size, cards = count(winning) - count(laid), held
    while True:
        if count(cards) == size and cards != bura:
            if cheapest_cover(cards | laid, winning):
                moves[found] = move_of(BEAT, cards)
                found += 1
            moves[found] = move_of(THROW, cards)
            found += 1
        if not cards:
            break
        cards = (cards - 1) & held
    if bura != held and may_take_over(state, held):
        moves[found] = move_of(MALYUTKA, held)
        found += 1
    return found


@inner
def play_in_public(state: Ints, verb: int, shown: int, unseen: int) -> int:
    """What all seats see of a play. If it ends the trick, returns how many cards each draws."""
    seat, seats = at(state, TURN), at(state, SEATS)
    state[PLAY_BEFORE + seat] = state[LAST_PLAY + seat]
    state[PLAY_BEFORE + seat + FACED] = state[LAST_PLAY + seat + FACED]
    state[LAST_PLAY + seat], state[LAST_PLAY + seat + FACED] = move_of(verb, shown), state[WINNING]
    state[LAID + seat] |= shown
    state[ON_TABLE] |= shown
    state[SHOWN] |= shown
    if verb != THROW:
        state[WINNER], state[WINNING] = seat, state[LAID + seat]
    state[TAKEN_OVER] |= verb == MALYUTKA
    state[ANSWERS_DUE] = state[ANSWERS_DUE] - 1 if BEAT <= verb <= THROW else seats - 1
    if state[ANSWERS_DUE]:
        state[TURN] = seat_after(state, seat, 1)
        return 0
    taker = at(state, WINNER)
    kept = at(state, HAND_SIZE) - count(at(state, WINNING))
    draws = min(at(state, FULL_HAND) - kept, at(state, STOCK_SIZE) >> (seats >> 1))
    state[SHOWN_POINTS + (taker & 1)] += points(at(state, ON_TABLE))
    state[UNSEEN_IN_PILE + (taker & 1)] += unseen
    state[STOCK_SIZE] -= draws * seats
    if draws and not state[STOCK_SIZE]:
        state[TRUMP_DRAWN_BY] = drawer(state, taker, -1)
    state[HAND_SIZE], state[TURN] = kept + draws, taker
    state[TRICKS] += 1
    state[WINNING] = state[TAKEN_OVER] = state[ON_TABLE] = 0
    for each in range(4):
        state[LAID + each] = 0
    return draws


@inner
def play(state: Ints, move: int) -> None:
    verb, cards, seat = move >> VERB_SHIFT, move & CARDS_MASK, at(state, TURN)
    if verb >= DECLARE:
        wins = verb == BURA or true_points(state, seat & 1) >= 31
        state[RESULT] = SIDE_0_WON if wins == (seat & 1 == 0) else SIDE_1_WON
        return
    state[HAND + seat] ^= cards
    top = STOCK + at(state, STOCK_SIZE) - 1
    if verb == THROW and has(state, HIDDEN_THROWS):
        state[FACE_DOWN + seat] |= cards
        draws = play_in_public(state, verb, 0, count(cards))
    else:
        draws = play_in_public(state, verb, cards, 0)
    for drawn in range(draws * at(state, SEATS)):
        state[HAND + drawer(state, at(state, TURN), drawn)] |= state[top - drawn]
    if not state[HAND_SIZE]:
        state[RESULT] = result_of_count(true_points(state, 0))


@tiny
def result_of_count(points_of_side_0: int) -> int:
    return int(points_of_side_0 >= 60) + int(points_of_side_0 > 60)
