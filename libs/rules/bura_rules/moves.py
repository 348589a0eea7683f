"""What a seat can do."""

from enum import Enum
from typing import NamedTuple

from bura_rules.cards import NO_CARDS, Cards


class Verb(Enum):
    LEAD = "lead"
    BEAT = "beat"
    THROW = "throw"
    BURA = "bura"
    MALYUTKA = "malyutka"
    DECLARE = "declare"
    RAISE = "raise"
    ACCEPT = "accept"
    FOLD = "fold"

    __hash__ = object.__hash__  # Enum's own is written in Python, and moves are hashed often.


VERBS_NAMING_CARDS = (Verb.LEAD, Verb.BEAT, Verb.THROW)
VERBS_LAYING_CARDS = (*VERBS_NAMING_CARDS, Verb.BURA, Verb.MALYUTKA)
STAKE_VERBS = (Verb.RAISE, Verb.ACCEPT, Verb.FOLD)


class Move(NamedTuple):
    seat: int
    verb: Verb
    cards: Cards = NO_CARDS

    def __str__(self) -> str:
        return " ".join([str(self.seat), self.verb.value, *map(repr, sorted(self.cards))])
