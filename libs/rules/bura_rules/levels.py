"""How hard the computer tries."""

from enum import Enum


class Level(Enum):
    EASY = "easy"
    NORMAL = "normal"
    STRONG = "strong"
