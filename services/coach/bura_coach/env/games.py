"""One match as an array of numbers: the kernel's hand, followed by the stakes and the score."""

from typing import NamedTuple

import numpy as np

from bura_coach.engine.kernel import state as s
from bura_coach.engine.kernel.bits import TRUMPS, lowest, random_below, random_cards
from bura_coach.engine.kernel.jit import Ints, inner, tiny
from bura_coach.engine.kernel.state import at
from bura_coach.engine.knowledge.encoding import opening_state
from bura_coach.env import layout
from bura_coach.env.layout import Action
from bura_rules.stakes import TOP_STAKE
from bura_rules.variants import Rules

# Of the hand.
PLAYED = s.STATE_SIZE  # By seat, the cards that it has shown.
PILES = PLAYED + layout.SEATS  # By side, the shown cards that it has taken.
STAKE, CALLER, UNANSWERED = range(PILES + 2, PILES + 5)
# Of the match.
LEADER, IS_CRAWFORD, CRAWFORD_PLAYED, SCORE = range(UNANSWERED + 1, UNANSWERED + 5)
RNG = SCORE + 2  # Each game has its own, so that no game's deals depend on another's play.
GAME_SIZE = RNG + 1

NOBODY = -1


class Terms(NamedTuple):
    """The rules, as compiled code reads them."""

    opening: Ints
    """A hand before its cards are dealt."""
    is_over_at: Ints
    """By score, whether an episode ends with the hand that led to it."""
    is_crawford_at: Ints
    target: int
    raises: bool
    winner_leads: bool
    whole_match: bool

    @classmethod
    def of(cls, rules: Rules, whole_match: bool) -> "Terms":
        opening = np.zeros(LEADER, np.int64)
        opening[: s.STATE_SIZE] = opening_state(rules, min(rules.deck), leader=0)
        opening[STAKE], opening[CALLER] = 1, NOBODY
        side = range(layout.HIGHEST_SCORE + 1)
        scores = [[(first, second) for second in side] for first in side]
        over = [[not whole_match or rules.winner_at(x) is not None for x in row] for row in scores]
        crawford = [[rules.is_crawford_score(x) for x in row] for row in scores]
        return cls(
            opening,
            np.array(over, np.int64),
            np.array(crawford, np.int64),
            rules.target,
            rules.raises,
            rules.house.next_lead == "winner",
            bool(whole_match),
        )


@tiny
def seat_to_act(game: Ints) -> int:
    """A call is answered by the seat whose turn it is to play, or else by the next."""
    turn = at(game, s.TURN)
    is_callers_turn = at(game, UNANSWERED) != 0 and turn & 1 == at(game, CALLER)
    return s.seat_after(game, turn, int(is_callers_turn))


@tiny
def may_raise(game: Ints, seat: int, terms: Terms) -> bool:
    is_open = at(game, CALLER) != seat & 1 and at(game, STAKE) + at(game, UNANSWERED) < TOP_STAKE
    return terms.raises and is_open and not at(game, IS_CRAWFORD)


@inner
def start_match(game: Ints, terms: Terms) -> None:
    for field in range(LEADER, RNG):
        game[field] = 0
    game[LEADER] = random_below(game[RNG:], at(terms.opening, s.SEATS))
    _deal(game, terms)


@inner
def _deal(game: Ints, terms: Terms) -> None:
    """The kernel's trumps are always the same cards, so the face-up one is chosen first."""
    for field in range(LEADER):
        game[field] = terms.opening[field]
    rng, rest = game[RNG:], at(game, s.DECK)
    game[s.TRUMP_CARD] = game[s.STOCK] = random_cards(rng, rest & TRUMPS, 1)
    rest ^= at(game, s.TRUMP_CARD)
    for seat in range(at(game, s.SEATS)):
        game[s.HAND + seat] = random_cards(rng, rest, at(game, s.FULL_HAND))
        rest ^= at(game, s.HAND + seat)
    for place in range(1, at(game, s.STOCK_SIZE)):
        game[s.STOCK + place] = lowest(rest)
        rest &= rest - 1
    s.shuffle_stock(game, rng)
    game[s.TURN] = game[LEADER]
    game[CRAWFORD_PLAYED] |= game[IS_CRAWFORD]
    if at(game, CRAWFORD_PLAYED):
        game[IS_CRAWFORD] = 0
    else:
        game[IS_CRAWFORD] = terms.is_crawford_at[at(game, SCORE), at(game, SCORE + 1)]


@inner
def act(game: Ints, action: int, terms: Terms) -> tuple[bool, int]:
    """Takes a legal action, and deals again when it must.

    Returns whether an episode has ended, and side 0's reward.
    """
    side = seat_to_act(game) & 1
    if action < Action.RAISE.value:
        _play(game, action)
    elif action == Action.FOLD.value:
        game[s.RESULT] = s.SIDE_0_WON if side else s.SIDE_1_WON
    else:
        game[STAKE] += game[UNANSWERED]  # A raise in answer to a call accepts that call.
        game[UNANSWERED] = action == Action.RAISE.value
        if action == Action.RAISE.value:
            game[CALLER] = side
    if at(game, s.RESULT) == s.PLAYING:
        return False, 0
    return _end_hand(game, terms)


@tiny
def _play(game: Ints, action: int) -> None:
    seat, shown, tricks = at(game, s.TURN), at(game, s.SHOWN), at(game, s.TRICKS)
    s.play(game, _move_of(action, at(game, s.HAND + seat)))
    game[PLAYED + seat] |= at(game, s.SHOWN) ^ shown
    if at(game, s.TRICKS) > tricks:
        taker = at(game, s.TURN) & 1
        game[PILES + taker] = at(game, s.SHOWN) ^ at(game, PILES + 1 - taker)


@tiny
def _end_hand(game: Ints, terms: Terms) -> tuple[bool, int]:
    sign, stake = at(game, s.RESULT) - s.DRAWN, at(game, STAKE)
    winner = int(sign < 0)
    game[SCORE + winner] += stake * abs(sign)
    if terms.is_over_at[at(game, SCORE), at(game, SCORE + 1)]:
        start_match(game, terms)
        return True, sign if terms.whole_match else sign * stake
    following = at(game, LEADER) + 1
    is_passed_over = sign != 0 and (following & 1 == winner) != terms.winner_leads
    game[LEADER] = s.seat_after(game, following, int(is_passed_over))
    _deal(game, terms)
    return False, 0


# `Action` has its verbs in the kernel's order.


@tiny
def _move_of(action: int, held: int) -> int:
    if action >= Action.MALYUTKA.value:
        return s.move_of(s.MALYUTKA + action - Action.MALYUTKA.value, held)
    cards = 0
    for slot in range(layout.SLOTS):
        cards |= lowest(held) * (action >> slot & 1)
        held &= held - 1
    return s.move_of(action >> layout.SLOTS, cards)


@tiny
def action_of(move: int, held: int) -> int:
    verb = move >> s.VERB_SHIFT
    if verb >= s.MALYUTKA:
        return Action.MALYUTKA.value + verb - s.MALYUTKA
    action = verb << layout.SLOTS
    for slot in range(layout.SLOTS):
        action |= int(move & lowest(held) != 0) << slot
        held &= held - 1
    return action
