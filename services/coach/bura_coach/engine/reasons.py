"""The one fact most worth knowing about a move, as a code with figures."""

from enum import Enum
from typing import NamedTuple


class ReasonCode(Enum):
    """Each has its sentence in English."""

    WINS_AT_ONCE = "a bura wins the hand at once"
    CERTAIN_WIN = "played on perfectly, this wins against any play"
    CERTAIN_DRAW = "this draws if both sides play perfectly"
    CERTAIN_LOSS = "this loses if the other side plays perfectly"
    ENDS_IN_A_WIN = "this wins the hand"
    ENDS_IN_A_DRAW = "this draws the hand"
    ENDS_IN_A_LOSS = "this loses the hand"
    DECIDED_FOR_US = "the hand is decided: your side has {points} points"
    DECIDED_AGAINST_US = "the hand is decided: the other side has {points} points"
    DECIDED_FOR_US_BUT_FOR_BURA = "the hand is decided, bar a bura: your side has {points} points"
    DECIDED_AGAINST_US_BUT_FOR_BURA = (
        "the hand is decided, bar a bura: the other side has {points} points"
    )
    CERTAIN_31 = "you hold 31 for certain"
    CANNOT_HOLD_31 = "your pile holds {points} points at most"
    CHANCE_OF_31 = "you hold 31 or more {chance} of the time"
    BEATEN_SOMETIMES = "this is beaten {chance} of the time"
    EMPTIES_STOCK = "this empties the stock, and is beaten {chance} of the time"
    TAKES_TRICK = "this takes {points} points"
    TAKES_TRICK_WITH_TRUMPS = "this takes {points} points, using {trumps} of your trumps"
    DRAWS_FOR_BURA = "losing this trick draws the face-up trump, to go with your {trumps}"
    DRAWS_FACE_UP_TRUMP = "losing this trick draws the face-up trump"
    FEEDS_PARTNER = "this adds {points} points to your partner's trick"
    PARTNER_MAY_TAKE = (
        "this lays {points} points for your partner, who has yet to answer and can beat "
        "{chance} of the time"
    )
    GIVES_AWAY = "this gives away {points} points"
    WORTH_RAISING = "you win {chance} of the time, enough to raise"
    FREE_RAISE = "losing this hand loses the match already, so a raise risks nothing"
    RAISE_FOR_THE_SCORE = (
        "you win only {chance} of the time, but at this score a raise risks little"
    )
    BLUFF = "you win only {chance} of the time, but the other side may fold"
    TOO_SOON_TO_RAISE = "you win {chance} of the time, and a raise does not pay yet"
    TOO_WEAK_TO_RAISE = "you win only {chance} of the time, so a raise adds mostly to your loss"
    RAISE_RISKS_THE_LEAD = (
        "you win {chance} of the time, but at this score a raise gains too little"
    )
    RAISE_GAINS_NOTHING = "winning this hand wins the match already, so a raise gains nothing"
    ABOVE_THRESHOLD = "you win {chance} of the time, and need {threshold} to accept"
    BELOW_THRESHOLD = "you win only {chance} of the time, and need {threshold} to accept"
    FOLD_LOSES_MATCH = "folding loses the match"


class Reason(NamedTuple):
    code: ReasonCode
    chance: float = 0
    points: int = 0
    trumps: int = 0
    threshold: float = 0

    def __str__(self) -> str:
        look_equal = percent(self.chance) == percent(self.threshold) and self.threshold > 0
        figures = {n: percent(getattr(self, n), int(look_equal)) for n in ("chance", "threshold")}
        return self.code.value.format(**self._asdict() | figures)

    def as_json(self) -> dict[str, str]:
        return {"code": self.code.name, "text": str(self)}


def percent(chance: float, decimals: int = 0) -> str:
    """It never rounds to a certainty."""
    step = 10.0 ** -(decimals + 2)
    if 0 < chance < step:
        return f"under {step:.{decimals}%}"
    return f"over {1 - step:.{decimals}%}" if 1 - step < chance < 1 else f"{chance:.{decimals}%}"
