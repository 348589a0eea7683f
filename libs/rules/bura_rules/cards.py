"""Cards, their values, and which beats which."""

from collections.abc import Callable, Iterable
from enum import IntEnum
from functools import lru_cache
from operator import attrgetter


class Suit(IntEnum):
    """In the order in which cards are written."""

    SPADES = 0
    HEARTS = 1
    DIAMONDS = 2
    CLUBS = 3

    @property
    def letter(self) -> str:
        return "SHDC"[self]

    @property
    def symbol(self) -> str:
        return "♠♥♦♣"[self]


class Rank(IntEnum):
    """From high to low, so the smaller number wins."""

    ACE = 0
    TEN = 1
    KING = 2
    QUEEN = 3
    JACK = 4
    NINE = 5
    EIGHT = 6
    SEVEN = 7
    SIX = 8

    @property
    def label(self) -> str:
        return ("A", "10", "K", "Q", "J", "9", "8", "7", "6")[self]

    @property
    def points(self) -> int:
        return (11, 10, 4, 3, 2, 0, 0, 0, 0)[self]


class Card(int):
    """One card. As a number it is its place in written order: 0 is A♠ and 35 is 6♣."""

    suit: Suit
    rank: Rank
    points: int

    def __init__(self, place: int) -> None:
        self.suit = Suit(place // len(Rank))
        self.rank = Rank(place % len(Rank))
        self.points = self.rank.points

    def beats(self, other: "Card", trump: Suit) -> bool:
        if self.suit is other.suit:
            return self.rank < other.rank
        return self.suit is trump

    @property
    def pretty(self) -> str:
        return self.rank.label + self.suit.symbol

    def __bool__(self) -> bool:
        return True  # A♠ is number 0, and as much a card as any other.

    def __repr__(self) -> str:
        return self.rank.label + self.suit.letter


Cards = frozenset[Card]

NO_CARDS: Cards = frozenset()
ALL_CARDS = tuple(Card(place) for place in range(len(Suit) * len(Rank)))
DECK_POINTS = 120

suit_of: Callable[[Card], Suit] = attrgetter("suit")
_points_of_card: Callable[[Card], int] = attrgetter("points")


def card_of(rank: Rank, suit: Suit) -> Card:
    return ALL_CARDS[suit * len(Rank) + rank]


def points_of(cards: Iterable[Card]) -> int:
    return sum(map(_points_of_card, cards))


def suit_shared_by(cards: Cards) -> Suit | None:
    suits = set(map(suit_of, cards))
    return suits.pop() if len(suits) == 1 else None


def pretty(cards: Iterable[Card]) -> str:
    return " ".join(card.pretty for card in sorted(cards))


@lru_cache(maxsize=4096)
def covers(cards: Cards, target: Cards, trump: Suit) -> bool:
    """Whether the two sets pair off so that each of `cards` beats its own partner in `target`."""
    if len(cards) != len(target):
        return False
    # A plain card needs a lower partner of its own suit, and so does a trump in the target. Going
    # from high to low, each takes the highest that will do. The trumps left beat whatever is left.
    free_targets = sorted(target)
    free_trumps = []
    for card in sorted(cards):
        if card.suit is trump:
            free_trumps.append(card)
            continue
        partner = next((other for other in free_targets if card.beats(other, trump)), None)
        if partner is None:
            return False
        free_targets.remove(partner)
    target_trumps = [card for card in free_targets if card.suit is trump]
    return all(ours < theirs for ours, theirs in zip(free_trumps, target_trumps, strict=False))
