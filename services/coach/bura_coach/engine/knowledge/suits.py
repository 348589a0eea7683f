"""Numbering cards so that the names of the plain suits make no difference."""

from collections.abc import Iterable
from functools import cache
from itertools import permutations
from typing import NamedTuple

from bura_coach.engine.kernel import state as s
from bura_coach.engine.kernel.bits import bit_index
from bura_rules.cards import ALL_CARDS, NO_CARDS, Card, Cards, Rank, Suit
from bura_rules.moves import Move, Verb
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
_WHOLE_HAND = (Verb.BURA, Verb.MALYUTKA)


def verb_of(move: int) -> Verb:
    return _VERBS_BY_NUMBER[move >> s.VERB_SHIFT]


class SuitOrder(NamedTuple):
    """The kernel's bit for each card."""

    bits: tuple[int, ...]

    @staticmethod
    @cache
    def of(*suits: Suit) -> "SuitOrder":
        """The three plain suits, and then trumps."""
        places = (bit_index(Rank.SIX - card.rank, suits.index(card.suit)) for card in ALL_CARDS)
        return SuitOrder(tuple(1 << place for place in places))

    @staticmethod
    def as_written(trump: Suit) -> "SuitOrder":
        return SuitOrder.of(*(Suit((trump + step) % 4) for step in range(1, 5)))

    def bits_of(self, cards: Iterable[Card]) -> int:
        bits = self.bits
        return sum([bits[card] for card in cards])

    def cards_of(self, bits: int) -> Cards:
        return Cards(card for card, bit in zip(ALL_CARDS, self.bits, strict=True) if bits & bit)

    def number_of(self, move: Move, held: Cards) -> int:
        cards = held if move.verb in _WHOLE_HAND else move.cards
        return VERBS[move.verb] << s.VERB_SHIFT | self.bits_of(cards)

    def move_of(self, number: int, seat: int) -> Move:
        verb = verb_of(number)
        return Move(seat, verb, NO_CARDS if verb in _WHOLE_HAND else self.cards_of(number))


def canonical_orders(hand: HandView) -> list[SuitOrder]:
    """The plain suits sorted by what the seat has seen of each, and when.

    There are several orders only when it cannot tell two suits apart. They encode its view alike.
    """
    seen = [play.cards for trick in (*hand.tricks, hand.trick) for play in trick.plays]
    marks = [0] * len(Suit)
    for when, cards in enumerate((*seen, hand.cards)):
        for card in cards:
            marks[card.suit] |= 1 << when * len(Rank) + card.rank
    trump = hand.trump_card.suit
    return [
        SuitOrder.of(first, second, third, trump)
        for first, second, third in permutations(_PLAIN_SUITS[trump])
        if marks[first] >= marks[second] >= marks[third]
    ]


_PLAIN_SUITS = {trump: [suit for suit in Suit if suit is not trump] for trump in Suit}
