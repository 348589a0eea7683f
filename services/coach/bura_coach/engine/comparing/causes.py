"""One thing that speaks for a move, as a code with figures."""

from enum import Enum, auto
from typing import Any, NamedTuple

from bura_rules.cards import NO_CARDS, Cards


class CauseCode(Enum):
    """`comparison.proto` says what the figures of each measure."""

    TAKES_POINTS = auto()
    SAVES_POINTS = auto()
    FEEDS_PARTNER = auto()
    TAKES_LEAD = auto()
    PASSES_LEAD = auto()
    KEEPS_TRUMPS = auto()
    KEEPS_HIGH_CARDS = auto()
    KEEPS_SUIT = auto()
    NEAR_BURA = auto()
    NEAR_MALYUTKA = auto()
    DRAWS_CARDS = auto()
    FACE_UP_TRUMP = auto()
    DENIES_FACE_UP_TRUMP = auto()
    DRAWS_OUT_TRUMPS = auto()
    SPOILS_THEIR_HAND = auto()
    SPARES_PARTNER = auto()
    REACHES_GOAL = auto()
    DENIES_GOAL = auto()
    AVOIDS_BURA = auto()
    LATER_PLAY = auto()
    WINS_AT_ONCE = auto()
    FORCES_WIN = auto()
    FORCES_DRAW = auto()
    HOLDS_31 = auto()
    SHORT_OF_31 = auto()
    WORTH_RAISING = auto()
    TOO_WEAK_TO_RAISE = auto()
    TOO_SOON_TO_RAISE = auto()
    BLUFF = auto()
    RAISE_FOR_THE_SCORE = auto()
    FREE_RAISE = auto()
    HOLD_FOR_THE_SCORE = auto()
    WORTH_ACCEPTING = auto()
    TOO_WEAK_TO_ACCEPT = auto()
    ACCEPT_FOR_THE_SCORE = auto()
    FOLD_FOR_THE_SCORE = auto()
    FOLD_LOSES_MATCH = auto()


class Cause(NamedTuple):
    code: CauseCode
    worth: float = 0
    """How much chance it accounts for."""
    figure: float = 0
    other_figure: float = 0
    cards: Cards = NO_CARDS
    other_cards: Cards = NO_CARDS
    is_exact: bool = False
    """Whether the figures hold however the unseen cards lie, and are not averages."""
    trick_chance: float = 0
    """For card points: the chance that the seat's side takes the trick."""
    other_trick_chance: float = 0
    target: float = 0
    """The goal in card points, or the chance that accepting needs by the stake alone."""

    def as_json(self) -> dict[str, Any]:
        """With the names that the API has."""
        return {
            "code": self.code.name,
            "worth": self.worth,
            "cards": [repr(card) for card in sorted(self.cards)],
            "other_cards": [repr(card) for card in sorted(self.other_cards)],
            "figure": self.figure,
            "other_figure": self.other_figure,
            "exact": self.is_exact,
            "trick_chance": self.trick_chance,
            "other_trick_chance": self.other_trick_chance,
            "target": self.target,
        }
