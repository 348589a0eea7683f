"""The numbering of actions, and the fields of an observation.

Cards are numbered as the kernel's bits are: cheapest first, with the trumps last. Seats count
clockwise from the observer, and of two sides the observer's is first.
"""

from enum import IntEnum

import numpy as np

from bura_coach.engine.kernel.state import LONGEST_STOCK
from bura_rules.cards import ALL_CARDS, DECK_POINTS, Rank, Suit
from bura_rules.stakes import TOP_STAKE
from bura_rules.variants import TARGET_RANGE, VARIANTS

CARDS, RANKS = len(ALL_CARDS), len(Rank)
SEATS = max(variant.seats for variant in VARIANTS.values())
SLOTS = max(variant.hand_size for variant in VARIANTS.values())
"""The cards held lie in slots from 0, in the order of their numbers."""
SLOT_SIZE = RANKS + len(Suit)
HIGHEST_SCORE = TARGET_RANGE[-1] - 1 + TOP_STAKE


class Action(IntEnum):
    """To a lead, a beat or a throw is added 2 ** slot for each card that it lays."""

    LEAD = 0
    BEAT = 32
    THROW = 64
    MALYUTKA = 96
    DECLARE = 97
    BURA = 98
    RAISE = 99
    ACCEPT = 100
    FOLD = 101


assert Action.BEAT == 1 << SLOTS, "Each verb needs a number for every set of slots."
ACTION_COUNT = max(Action) + 1

FIELDS: dict[str, slice] = {}
"""Where each part of an observation lies."""
_highs: list[int] = []


def _field(name: str, size: int = 1, high: int = 1) -> int:
    """Lays out the next field, and returns where it starts."""
    start = len(_highs)
    FIELDS[name] = slice(start, start + size)
    _highs.extend([high] * size)
    return start


HAND = _field("hand", CARDS)
SLOT_CARDS = _field("slots", SLOTS * SLOT_SIZE)
TRUMP_CARD = _field("trump_card", CARDS)
UNSEEN = _field("unseen", CARDS)
WINNING = _field("winning", CARDS)
TRICK = _field("trick", SEATS * CARDS)
PLAYED = _field("played", SEATS * CARDS)
PILES = _field("piles", 2 * CARDS)
POINTS = _field("points", 2, DECK_POINTS)
FACE_DOWN = _field("face_down", high=CARDS // 2)
STOCK_SIZE = _field("stock_size", high=LONGEST_STOCK)
HAND_SIZES = _field("hand_sizes", SEATS, SLOTS)
TURN = _field("turn", SEATS)
TRICK_WINNER = _field("trick_winner", SEATS)
TRUMP_DRAWN_BY = _field("trump_drawn_by", SEATS)
TAKEN_OVER = _field("taken_over")
STAKE = _field("stake", high=TOP_STAKE)
CALLER = _field("caller", 2)
UNANSWERED = _field("unanswered")
SCORE = _field("score", 2, HIGHEST_SCORE)
TARGET = _field("target", high=TARGET_RANGE[-1])
CRAWFORD = _field("crawford", 2)

OBSERVATION_SIZE = len(_highs)
OBSERVATION_HIGH = np.array(_highs, np.int8)
"""The most that each number of an observation can be. The least is 0."""
OBSERVATION_HIGH.flags.writeable = False


def refusal(action: int, mask: np.ndarray) -> str:
    """Why an action that is not in `mask` cannot be taken."""
    if not 0 <= action < ACTION_COUNT:
        return f"There is no action {action}: they run from 0 to {ACTION_COUNT - 1}."
    legal = ", ".join(map(str, np.flatnonzero(mask))) or "none"
    return f"Action {action} is not legal now. The legal actions are: {legal}."
