"""The three variants, as data, and the terms that a match is played on."""

from enum import Enum
from typing import NamedTuple

from bura_rules.cards import ALL_CARDS, Cards, Rank, Suit, suit_shared_by
from bura_rules.house import STANDARD, House

DECLARING_POINTS = 31
SUKHOI_SCORE = 7
TARGETS = (7, 11)
"""The usual ones."""
RATED_TARGETS = (3, 5, *TARGETS)
RATED_TARGETS_TEXT = f"{', '.join(map(str, RATED_TARGETS[:-1]))} or {RATED_TARGETS[-1]}"
TARGET_RANGE = range(1, 22)


class Variant(NamedTuple):
    name: str
    seats: int
    deck: Cards
    hand_size: int
    hides_throws: bool
    has_declaring: bool

    @property
    def stock_size(self) -> int:
        """Cards in the stock after the deal, the face-up trump included."""
        return len(self.deck) - self.seats * self.hand_size

    def clockwise_from(self, seat: int) -> list[int]:
        seat %= self.seats
        return [*range(seat, self.seats), *range(seat)]


_SHORT_DECK = frozenset(card for card in ALL_CARDS if card.rank <= Rank.JACK)
_FULL_DECK = frozenset(ALL_CARDS)

THREE_CARD = Variant("three-card", 2, _SHORT_DECK, 3, hides_throws=True, has_declaring=True)
FIVE_CARD = Variant("five-card", 2, _FULL_DECK, 5, hides_throws=False, has_declaring=False)
TWO_VS_TWO = Variant("two-vs-two", 4, _FULL_DECK, 5, hides_throws=False, has_declaring=False)

VARIANTS = {variant.name: variant for variant in (THREE_CARD, FIVE_CARD, TWO_VS_TWO)}


class BuraKind(Enum):
    """The hands that are put down by the move `bura`."""

    TRUMPS = "bura"
    MOLODKA = "molodka"
    THREE_ACES = "three aces"


class Rules(NamedTuple):
    variant: Variant
    target: int = 11
    sukhoi: bool = False
    raises: bool = True
    house: House = STANDARD

    @property
    def amended_variant(self) -> Variant:
        """The variant with the house's deck and throws. Deal from this one."""
        return self.variant._replace(deck=self.deck, hides_throws=self.hides_throws)

    @property
    def deck(self) -> Cards:
        return _FULL_DECK if self.house.deck == len(_FULL_DECK) else self.variant.deck

    @property
    def hides_throws(self) -> bool:
        return self.variant.hides_throws or self.house.throws == "closed"

    @property
    def allows_malyutka(self) -> bool:
        """In answer to a lead. Under molodka such a hand is a bura instead."""
        return self.house.malyutka == "over-a-lead" and not self.house.molodka

    def drawing_order(self, taker: int) -> list[int]:
        """The last of these seats draws the face-up trump."""
        return self.variant.clockwise_from(taker + (self.house.draw == "taker-last"))

    def bura_kind(self, cards: Cards, trump: Suit) -> BuraKind | None:
        if len(cards) != self.variant.hand_size:
            return None
        suit = suit_shared_by(cards)
        if suit is trump:
            return BuraKind.TRUMPS
        if self.house.molodka and suit is not None:
            return BuraKind.MOLODKA
        if self.house.three_aces and all(card.rank is Rank.ACE for card in cards):
            return BuraKind.THREE_ACES
        return None

    def is_crawford_score(self, score: tuple[int, int]) -> bool:
        """Whether a hand dealt at `score` is the Crawford hand, if none has been played."""
        return self.house.crawford and self.target - 1 in score

    def winner_at(self, score: tuple[int, int]) -> int | None:
        """The side that has won a match standing at `score`, if one has."""
        first, second = score
        needed = min(self.target, SUKHOI_SCORE) if self.sukhoi and 0 in score else self.target
        return int(second > first) if first >= needed or second >= needed else None


def side_of(seat: int) -> int:
    return seat % 2
