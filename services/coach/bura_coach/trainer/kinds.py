"""The four kinds of decision."""

from enum import Enum

from bura_rules.moves import Move, Verb
from bura_rules.view import HandView


class Kind(Enum):
    LEAD = "lead"
    ANSWER = "answer"
    DECLARING = "declaring"
    CALL = "call"


def kind_of_play(hand: HandView, *moves: Move) -> Kind:
    """Of a choice of cards, given the moves that were in question."""
    if any(move.verb is Verb.DECLARE for move in moves):
        return Kind.DECLARING
    return Kind.ANSWER if hand.trick.plays else Kind.LEAD
