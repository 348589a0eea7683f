"""The cards as a hand begins."""

from collections import Counter
from collections.abc import Sequence
from itertools import chain
from typing import NamedTuple

from bura_rules.cards import Card, Cards, pretty
from bura_rules.errors import IllegalDeal
from bura_rules.variants import Variant


class Deal(NamedTuple):
    leader: int
    hands: tuple[Cards, ...]
    stock: tuple[Card, ...]
    """From the top to the face-up trump."""

    @classmethod
    def from_deck(cls, variant: Variant, leader: int, deck: Sequence[Card]) -> "Deal":
        """Seat 0 takes its full hand from the top, then seat 1 and so on. The rest is the stock."""
        size, dealt = variant.hand_size, variant.hand_size * variant.seats
        hands = tuple(frozenset(deck[start : start + size]) for start in range(0, dealt, size))
        return cls(leader, hands, tuple(deck[dealt:]))

    def check(self, variant: Variant) -> None:
        if not 0 <= self.leader < variant.seats:
            raise IllegalDeal(f"The leader must be a seat from 0 to {variant.seats - 1}.")
        if [len(hand) for hand in self.hands] != [variant.hand_size] * variant.seats:
            raise IllegalDeal(
                f"In {variant.name}, {variant.seats} seats get {variant.hand_size} cards each."
            )
        cards = [*self.stock, *chain(*self.hands)]
        if len(cards) == len(variant.deck) and set(cards) == variant.deck:
            return
        dealt = Counter(cards)
        if repeated := [card for card, count in dealt.items() if count > 1]:
            raise IllegalDeal(f"The deal has {pretty(repeated)} more than once.")
        if foreign := dealt.keys() - variant.deck:
            raise IllegalDeal(f"The {variant.name} deck has no {pretty(foreign)}.")
        if missing := variant.deck - dealt.keys():
            raise IllegalDeal(f"The deal lacks {pretty(missing)}.")
