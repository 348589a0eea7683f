"""From the rules' types to the kernel's numbers."""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from bura_coach.engine.kernel import state as s
from bura_coach.engine.kernel.bits import bit_index
from bura_coach.engine.kernel.jit import Ints
from bura_rules.cards import ALL_CARDS, Card, Rank, Suit
from bura_rules.hand import Hand
from bura_rules.moves import Move, Verb
from bura_rules.variants import Rules
from bura_rules.view import HandView

VERBS = {
    Verb.LEAD: s.LEAD,
    Verb.BEAT: s.BEAT,
    Verb.THROW: s.THROW,
    Verb.MALYUTKA: s.MALYUTKA,
    Verb.DECLARE: s.DECLARE,
    Verb.BURA: s.BURA,
}

_VERBS_BY_NUMBER = {number: verb for verb, number in VERBS.items()}

_BITS = {
    trump: [1 << bit_index(Rank.SIX - c.rank, (c.suit - trump - 1) % 4) for c in ALL_CARDS]
    for trump in Suit
}


def bits_of(cards: Iterable[Card], trump: Suit) -> int:
    bits = _BITS[trump]
    return sum([bits[card] for card in cards])


def encode_move(move: Move, hand: HandView) -> int:
    cards = hand.cards if move.verb in (Verb.BURA, Verb.MALYUTKA) else move.cards
    return VERBS[move.verb] << s.VERB_SHIFT | bits_of(cards, hand.trump_card.suit)


def verb_of(move: int) -> Verb:
    return _VERBS_BY_NUMBER[move >> s.VERB_SHIFT]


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
    state[s.DECK] = bits_of(variant.deck, trump_card.suit)
    state[s.TRUMP_CARD] = state[s.STOCK] = bits_of([trump_card], trump_card.suit)
    state[s.STOCK_SIZE] = variant.stock_size
    state[s.TRUMP_DRAWN_BY] = -1
    state[s.RESULT] = s.PLAYING
    state[s.TURN] = leader
    return state


def with_hidden_cards(known: Ints, hand: Hand) -> Ints:
    """One seat's state of `hand`, with every card in its true place."""
    state, trump = known.copy(), hand.trump_card.suit
    for seat, held in enumerate(hand.held):
        state[s.HAND + seat] = bits_of(held, trump)
    for place, card in enumerate(reversed(hand.stock)):
        state[s.STOCK + place] = bits_of([card], trump)
    if hand.rules.hides_throws:
        for play in (play for trick in hand.tricks for play in trick.plays):
            state[s.FACE_DOWN + play.seat] |= bits_of(play.cards, trump) * (play.verb is Verb.THROW)
    return state


class History(NamedTuple):
    """A hand so far, as one seat saw it."""

    seat: int
    cards: int
    opening: Ints
    plays: Ints
    """For each: its verb, the cards seen, how many were unseen, and who raised just before it."""


def history_of(rules: Rules, seat: int, hand: HandView) -> History:
    trump, tricks = hand.trump_card.suit, (*hand.tricks, hand.trick)
    plays = [play for trick in tricks for play in trick.plays]
    rows = [[VERBS[play.verb], bits_of(play.cards, trump), play.unseen, 0] for play in plays]
    rows.append([0, 0, 0, 0])  # For raises since the last play.
    for call in hand.calls:
        before = sum(len(trick.plays) for trick in tricks[: call.tricks_before]) + call.plays_before
        rows[before][3] |= 1 << call.seat
    opening = opening_state(rules, hand.trump_card, plays[0].seat if plays else hand.turn)
    return History(seat, bits_of(hand.cards, trump), opening, np.array(rows, np.int64))
