"""Ways to break the rules. No message names a card that the seat at fault could not see."""

from enum import Enum, auto


class Offence(Enum):
    MATCH_OVER = auto()
    HAND_OVER = auto()
    NOT_YOUR_TURN = auto()
    CALL_UNANSWERED = auto()
    NO_CALL = auto()
    CANNOT_RAISE = auto()
    MUST_LEAD = auto()
    MUST_ANSWER = auto()
    CARD_NOT_HELD = auto()
    WRONG_CARD_COUNT = auto()
    MIXED_SUITS = auto()
    DOES_NOT_COVER = auto()
    MUST_CALL_BURA = auto()
    NOT_A_BURA = auto()
    NOT_A_MALYUTKA = auto()
    CANNOT_DECLARE = auto()


class RulesError(ValueError):
    """Its text is a sentence for a player."""


class Malformed(RulesError):
    """This is not a card, a move or a record at all."""


class IllegalDeal(RulesError):
    """This hand cannot start."""


class IllegalMove(RulesError):
    """A well-formed move that the rules do not allow now."""

    def __init__(self, offence: Offence, sentence: str) -> None:
        super().__init__(sentence)
        self.offence = offence


class ImpossibleView(RulesError):
    """No match could look like this from any seat."""
