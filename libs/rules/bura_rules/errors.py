"""Ways to break the rules. No message names a card that the seat at fault could not see."""

from collections.abc import Iterable
from enum import Enum, auto
from typing import Any

from bura_rules.cards import Card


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


class Flaw(Enum):
    """What makes a position impossible, where no `Offence` says it. Callers see the names."""

    CARD_REPEATED = auto()
    CARD_NOT_IN_DECK = auto()
    TRUMP_CARD_MISPLACED = auto()
    TOO_MANY_CARDS = auto()
    TOO_FEW_CARDS = auto()
    MUST_BE_FACE_DOWN = auto()
    MUST_BE_FACE_UP = auto()
    NO_SUCH_SEAT = auto()
    MALFORMED = auto()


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

    def __init__(
        self,
        sentence: str,
        fault: Flaw | Offence = Flaw.MALFORMED,
        cards: Iterable[Card] = (),
        move_number: int = 0,
    ) -> None:
        super().__init__(sentence)
        self.fault = fault
        self.cards = sorted(cards)
        """Those at fault, if any are."""
        self.move_number = move_number
        """Of the move at fault, counting from 1. 0 if it is not known to be a move."""

    @classmethod
    def of(cls, error: RulesError) -> "ImpossibleView":
        return error if isinstance(error, ImpossibleView) else cls(str(error))

    def as_json(self) -> dict[str, Any]:
        """As for a bad record of one hand, with the fault and its cards."""
        facts = {"fault": self.fault.name, "cards": list(map(repr, self.cards))}
        return {"error": {"hand": 1, "move": self.move_number, "message": str(self), **facts}}
