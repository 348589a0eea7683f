"""The one fact most worth knowing about a move, as a code with figures."""

from enum import Enum, auto
from typing import NamedTuple

from bura_words.catalogues import ENGLISH
from bura_words.text import Text


class ReasonCode(Enum):
    """Each has its sentence in the catalogues, as `reasons.NAME`."""

    WINS_AT_ONCE = auto()
    CERTAIN_WIN = auto()
    CERTAIN_DRAW = auto()
    CERTAIN_LOSS = auto()
    ENDS_IN_A_WIN = auto()
    ENDS_IN_A_DRAW = auto()
    ENDS_IN_A_LOSS = auto()
    DECIDED_FOR_US = auto()
    DECIDED_AGAINST_US = auto()
    DECIDED_FOR_US_BUT_FOR_BURA = auto()
    DECIDED_AGAINST_US_BUT_FOR_BURA = auto()
    CERTAIN_31 = auto()
    CANNOT_HOLD_31 = auto()
    CHANCE_OF_31 = auto()
    BEATEN_SOMETIMES = auto()
    EMPTIES_STOCK = auto()
    TAKES_TRICK = auto()
    TAKES_TRICK_WITH_TRUMPS = auto()
    DRAWS_FOR_BURA = auto()
    DRAWS_FACE_UP_TRUMP = auto()
    FEEDS_PARTNER = auto()
    PARTNER_MAY_TAKE = auto()
    GIVES_AWAY = auto()
    WORTH_RAISING = auto()
    FREE_RAISE = auto()
    RAISE_FOR_THE_SCORE = auto()
    BLUFF = auto()
    TOO_SOON_TO_RAISE = auto()
    TOO_WEAK_TO_RAISE = auto()
    RAISE_RISKS_THE_LEAD = auto()
    RAISE_GAINS_NOTHING = auto()
    ABOVE_THRESHOLD = auto()
    BELOW_THRESHOLD = auto()
    FOLD_LOSES_MATCH = auto()
    ACCEPT_FOR_THE_SCORE = auto()
    FOLD_FOR_THE_SCORE = auto()
    TRICK_DECIDES_FOR_US = auto()
    TRICK_DECIDES_AGAINST_US = auto()
    TRICK_MAKES_OUR_31 = auto()
    TRICK_MAKES_THEIR_31 = auto()


ANSWERS_BY_THRESHOLD = (
    ReasonCode.ABOVE_THRESHOLD,
    ReasonCode.BELOW_THRESHOLD,
    ReasonCode.ACCEPT_FOR_THE_SCORE,
    ReasonCode.FOLD_FOR_THE_SCORE,
)


class Reason(NamedTuple):
    code: ReasonCode
    chance: float = 0
    points: int = 0
    trumps: int = 0
    threshold: float = 0

    @property
    def text(self) -> Text:
        look_equal = self.threshold > 0 and _rounded(self.chance) == _rounded(self.threshold)
        figures = {"chance": chance_text(self.chance, int(look_equal))}
        if self.code in ANSWERS_BY_THRESHOLD:
            figures["threshold"] = chance_text(self.threshold, int(look_equal))
        return Text(f"reasons.{self.code.name}", points=self.points, trumps=self.trumps, **figures)

    def __str__(self) -> str:
        """In English, as the clause that the API and the commands give: no capital or full stop."""
        sentence = self.text.say(ENGLISH)
        return sentence[0].lower() + sentence[1:].removesuffix(".")

    def as_json(self) -> dict[str, str]:
        return {"code": self.code.name, "text": str(self)}


def chance_text(chance: float, decimals: int = 0) -> Text:
    """It never rounds to a certainty."""
    form, figure = _rounded(chance, decimals)
    return Text(f"coach.chance.{form}", percent=figure)


def percent(chance: float, decimals: int = 0) -> str:
    return chance_text(chance, decimals).say(ENGLISH)


def _rounded(chance: float, decimals: int = 0) -> tuple[str, str]:
    step, form = 10.0 ** -(decimals + 2), "rounded"
    if 0 < chance < step:
        form, chance = "under", step
    elif 1 - step < chance < 1:
        form, chance = "over", 1 - step
    return form, f"{chance * 100:.{decimals}f}"
