"""The ways of going wrong that progress tells apart, and the lesson for each."""

from enum import Enum

from bura_coach.engine.comparing.causes import CauseCode
from bura_coach.engine.comparing.comparison import Comparison
from bura_rules.moves import Verb
from bura_words.text import Text


class LossCause(Enum):
    RISKY_LEADS = "risky-leads"
    TIMID_LEADS = "timid-leads"
    LETTING_TRICKS_GO = "letting-tricks-go"
    GIVING_POINTS = "giving-points"
    SPENDING_TRUMPS = "spending-trumps"
    KEEPING_WEAK_CARDS = "keeping-weak-cards"
    BREAKING_SUITS = "breaking-suits"
    BURA_AND_MALYUTKA = "bura-and-malyutka"
    FORGETTING_PARTNER = "forgetting-partner"
    LAST_ROUND = "last-round"
    ENDINGS = "endings"
    COUNTING = "counting"
    DECLARING_EARLY = "declaring-early"
    DECLARING_LATE = "declaring-late"
    MISSED_RAISES = "missed-raises"
    RASH_RAISES = "rash-raises"
    FOLDING_TOO_SOON = "folding-too-soon"
    ACCEPTING_TOO_MUCH = "accepting-too-much"
    THE_SCORE = "the-score"
    LOOKING_AHEAD = "looking-ahead"

    @property
    def title(self) -> Text:
        return Text(f"puzzles.causes.{self.value}.title")

    @property
    def advice(self) -> Text:
        return Text(f"puzzles.causes.{self.value}.advice")

    @property
    def lesson_id(self) -> str:
        return _TAUGHT_AND_TOLD[self][0]


_C = CauseCode
_TAUGHT_AND_TOLD: dict[LossCause, tuple[str, set[CauseCode]]] = {
    LossCause.RISKY_LEADS: ("leading-several", set()),
    LossCause.TIMID_LEADS: ("leading-several", {_C.DRAWS_OUT_TRUMPS, _C.SPOILS_THEIR_HAND}),
    LossCause.LETTING_TRICKS_GO: ("beating-and-throwing", {_C.TAKES_POINTS, _C.TAKES_LEAD}),
    LossCause.GIVING_POINTS: ("beating-and-throwing", {_C.SAVES_POINTS}),
    LossCause.SPENDING_TRUMPS: ("beating-and-throwing", {_C.KEEPS_TRUMPS}),
    LossCause.KEEPING_WEAK_CARDS: ("values", {_C.KEEPS_HIGH_CARDS, _C.DRAWS_CARDS}),
    LossCause.BREAKING_SUITS: ("leading-several", {_C.KEEPS_SUIT}),
    LossCause.BURA_AND_MALYUTKA: (
        "bura-and-malyutka",
        {_C.NEAR_BURA, _C.NEAR_MALYUTKA, _C.AVOIDS_BURA, _C.WINS_AT_ONCE},
    ),
    LossCause.FORGETTING_PARTNER: ("feeding-a-partner", {_C.FEEDS_PARTNER, _C.SPARES_PARTNER}),
    LossCause.LAST_ROUND: ("last-round", {_C.FACE_UP_TRUMP, _C.DENIES_FACE_UP_TRUMP}),
    LossCause.ENDINGS: ("last-round", {_C.FORCES_WIN, _C.FORCES_DRAW}),
    LossCause.COUNTING: ("counting", {_C.REACHES_GOAL, _C.DENIES_GOAL}),
    LossCause.DECLARING_EARLY: ("counting", {_C.SHORT_OF_31}),
    LossCause.DECLARING_LATE: ("counting", {_C.HOLDS_31}),
    LossCause.MISSED_RAISES: ("accept-sum", {_C.WORTH_RAISING, _C.BLUFF}),
    LossCause.RASH_RAISES: ("accept-sum", {_C.TOO_WEAK_TO_RAISE, _C.TOO_SOON_TO_RAISE}),
    LossCause.FOLDING_TOO_SOON: ("accept-sum", {_C.WORTH_ACCEPTING}),
    LossCause.ACCEPTING_TOO_MUCH: ("accept-sum", {_C.TOO_WEAK_TO_ACCEPT}),
    LossCause.THE_SCORE: (
        "accept-sum",
        {
            *(_C.RAISE_FOR_THE_SCORE, _C.FREE_RAISE, _C.HOLD_FOR_THE_SCORE),
            *(_C.ACCEPT_FOR_THE_SCORE, _C.FOLD_FOR_THE_SCORE, _C.FOLD_LOSES_MATCH),
        },
    ),
    LossCause.LOOKING_AHEAD: ("beating-and-throwing", {_C.PASSES_LEAD, _C.LATER_PLAY}),
}
BY_CODE = {code: cause for cause, (_, codes) in _TAUGHT_AND_TOLD.items() for code in codes}
_IN_A_LEAD = {
    _C.TAKES_POINTS: LossCause.TIMID_LEADS,
    _C.TAKES_LEAD: LossCause.RISKY_LEADS,
    _C.SAVES_POINTS: LossCause.RISKY_LEADS,
}


def cause_of(comparison: Comparison) -> LossCause:
    """Of playing the worse move. It follows from the comparison's main cause."""
    verbs = comparison.better.verb, comparison.worse.verb
    code = comparison.causes[0].code if comparison.causes else _C.LATER_PLAY
    if Verb.DECLARE in verbs and code is not _C.WINS_AT_ONCE:
        return LossCause.DECLARING_LATE if verbs[0] is Verb.DECLARE else LossCause.DECLARING_EARLY
    if verbs[1] is Verb.LEAD and code in _IN_A_LEAD:
        return _IN_A_LEAD[code]
    return BY_CODE[code]
