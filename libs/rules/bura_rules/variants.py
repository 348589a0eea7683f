"""The three variants, as data, and the terms that a match is played on."""

from typing import NamedTuple

from bura_rules.cards import ALL_CARDS, Cards, Rank

DECLARING_POINTS = 31
SUKHOI_SCORE = 7
TARGETS = (7, 11)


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
        return [(seat + step) % self.seats for step in range(self.seats)]


_SHORT_DECK = frozenset(card for card in ALL_CARDS if card.rank <= Rank.JACK)
_FULL_DECK = frozenset(ALL_CARDS)

THREE_CARD = Variant("three-card", 2, _SHORT_DECK, 3, hides_throws=True, has_declaring=True)
FIVE_CARD = Variant("five-card", 2, _FULL_DECK, 5, hides_throws=False, has_declaring=False)
TWO_VS_TWO = Variant("two-vs-two", 4, _FULL_DECK, 5, hides_throws=False, has_declaring=False)

VARIANTS = {variant.name: variant for variant in (THREE_CARD, FIVE_CARD, TWO_VS_TWO)}


class Rules(NamedTuple):
    variant: Variant
    target: int = 11
    sukhoi: bool = False
    raises: bool = True

    def winner_at(self, score: tuple[int, int]) -> int | None:
        """The side that has won a match standing at `score`, if one has."""
        ahead = int(score[1] > score[0])
        whitewash = self.sukhoi and score[ahead] >= SUKHOI_SCORE and score[1 - ahead] == 0
        return ahead if score[ahead] >= self.target or whitewash else None


def side_of(seat: int) -> int:
    return seat % 2
