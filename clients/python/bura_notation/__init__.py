"""Reads cards and moves as people type them, and gives them back as a record writes them.

The rules and the client share it, so it knows no rules and imports only the standard library.
"""

from bura_notation.cards import read_card, read_cards
from bura_notation.errors import NotationError, quoted
from bura_notation.moves import TypedMove, check_call, read_move, read_moves
from bura_notation.vocabulary import CALL_NAMES

__all__ = [
    "CALL_NAMES",
    "NotationError",
    "TypedMove",
    "check_call",
    "quoted",
    "read_card",
    "read_cards",
    "read_move",
    "read_moves",
]
