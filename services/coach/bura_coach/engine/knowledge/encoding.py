"""From the rules' types to the kernel's numbers."""

from typing import NamedTuple

import numpy as np

from bura_coach.engine.kernel import state as s
from bura_coach.engine.kernel.jit import Ints
from bura_coach.engine.knowledge.suits import VERBS, SuitOrder, canonical_orders
from bura_rules.cards import Card
from bura_rules.hand import Hand
from bura_rules.moves import Move, Verb
from bura_rules.variants import Rules
from bura_rules.view import HandView


def encode_move(move: Move, hand: HandView) -> int:
    return canonical_orders(hand)[0].number_of(move, hand.cards)


def opening_state(rules: Rules, trump_card: Card, leader: int) -> Ints:
    """What everyone knows of a hand that has just been dealt."""
    variant, state = rules.amended_variant, np.zeros(s.STATE_SIZE, np.int64)
    assert variant.stock_size <= s.LONGEST_STOCK, "The kernel would write past its state."
    assert variant.seats == 2 or not variant.hides_throws, "It hides throws only between two seats."
    state[s.FLAGS] = (
        s.DECLARING * variant.has_declaring
        + s.HIDDEN_THROWS * variant.hides_throws
        + s.MOLODKA * rules.house.molodka
        + s.THREE_ACES * rules.house.three_aces
        + s.MALYUTKA_OVER_A_LEAD * rules.allows_malyutka
    )
    state[s.FIRST_DRAWER] = rules.drawing_order(0)[0]
    state[s.SEATS] = variant.seats
    state[s.FULL_HAND] = state[s.HAND_SIZE] = variant.hand_size
    suits = SuitOrder.as_written(trump_card.suit)  # Any order gives the same bits here.
    state[s.DECK] = suits.bits_of(variant.deck)
    state[s.TRUMP_CARD] = state[s.STOCK] = suits.bits_of([trump_card])
    state[s.STOCK_SIZE] = variant.stock_size
    state[s.TRUMP_DRAWN_BY] = -1
    state[s.RESULT] = s.PLAYING
    state[s.TURN] = leader
    return state


def with_hidden_cards(known: Ints, hand: Hand, suits: SuitOrder) -> Ints:
    """One seat's state of `hand`, with every card in its true place."""
    state, bits_of = known.copy(), suits.bits_of
    for seat, held in enumerate(hand.held):
        state[s.HAND + seat] = bits_of(held)
    for place, card in enumerate(reversed(hand.stock)):
        state[s.STOCK + place] = bits_of([card])
    if hand.rules.hides_throws:
        for play in (play for trick in hand.tricks for play in trick.plays):
            state[s.FACE_DOWN + play.seat] |= bits_of(play.cards) * (play.verb is Verb.THROW)
    return state


class History(NamedTuple):
    """A hand so far, as one seat saw it."""

    seat: int
    cards: int
    opening: Ints
    plays: Ints
    """For each: its verb, the cards seen, how many were unseen, and who raised just before it."""


def history_of(rules: Rules, seat: int, hand: HandView, suits: SuitOrder) -> History:
    bits_of, tricks = suits.bits_of, (*hand.tricks, hand.trick)
    plays = [play for trick in tricks for play in trick.plays]
    rows = [[VERBS[play.verb], bits_of(play.cards), play.unseen, 0] for play in plays]
    rows.append([0, 0, 0, 0])  # For raises since the last play.
    for call in hand.calls:
        before = sum(len(trick.plays) for trick in tricks[: call.tricks_before]) + call.plays_before
        rows[before][3] |= 1 << call.seat
    opening = opening_state(rules, hand.trump_card, plays[0].seat if plays else hand.turn)
    return History(seat, bits_of(hand.cards), opening, np.array(rows, np.int64))
