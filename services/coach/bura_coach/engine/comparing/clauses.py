"""One cause as a clause. It always tells what the better move does, be that a gain or its price."""

from bura_coach.engine.advising.reasons import chance_text
from bura_coach.engine.comparing.causes import Cause, CauseCode
from bura_coach.engine.evaluating.evaluation import short_of_certain
from bura_rules.cards import points_of, pretty
from bura_rules.moves import Move, Verb
from bura_rules.variants import DECLARING_POINTS
from bura_words.text import Text

OF_POINTS = (CauseCode.TAKES_POINTS, CauseCode.SAVES_POINTS, CauseCode.FEEDS_PARTNER)
_WITHOUT_FIGURES = (
    CauseCode.LATER_PLAY,
    CauseCode.WINS_AT_ONCE,
    CauseCode.FORCES_WIN,
    CauseCode.FORCES_DRAW,
)
_MAY_BE_SURE = (
    CauseCode.TAKES_LEAD,
    CauseCode.PASSES_LEAD,
    CauseCode.NEAR_BURA,
    CauseCode.FACE_UP_TRUMP,
    CauseCode.DENIES_FACE_UP_TRUMP,
    CauseCode.REACHES_GOAL,
    CauseCode.DENIES_GOAL,
)
_FOR_A_LOW_STAKE = (CauseCode.TOO_WEAK_TO_RAISE, CauseCode.TOO_WEAK_TO_ACCEPT)
_FOR_A_HIGH_STAKE = (CauseCode.WORTH_RAISING, CauseCode.WORTH_ACCEPTING, CauseCode.FOLD_LOSES_MATCH)
_TELLING_TRICK_CHANCE = 0.08


def is_reason(cause: Cause) -> bool:
    """Whether its clause has its own subject, as those about declaring and the calls have."""
    return cause.code.value >= CauseCode.HOLDS_31.value


def tells_trick_chance(cause: Cause) -> bool:
    more_often = cause.trick_chance - cause.other_trick_chance
    return cause.code in OF_POINTS and not cause.is_exact and more_often >= _TELLING_TRICK_CHANCE


def clause_of(cause: Cause, better: Move, is_price: bool = False) -> Text:
    if is_reason(cause):
        return _reason(cause)
    if cause.code in OF_POINTS:
        return _of_points(cause, better, is_price)
    if cause.code in _WITHOUT_FIGURES:
        return Text(f"comparisons.clauses.{cause.code.name}")
    figure, other = _as_told(cause.figure, cause.other_figure, is_price)
    return Text(
        f"comparisons.clauses.{cause.code.name}.{_form_of(cause)}.{'cost' if is_price else 'gain'}",
        cards=pretty(cause.cards),
        count=len(cause.cards),
        declaring="yes" if cause.target == DECLARING_POINTS else "no",
        often=how_often(figure, other),
        change=Text("comparisons.change", chance=_estimated(figure), other=_estimated(other)),
        number=round(figure),
        otherNumber=round(other),
        average=f"{figure:.1f}",
        otherAverage=f"{other:.1f}",
    )


def chance_pair(first: float, second: float, decimals: int = 0) -> tuple[Text, Text]:
    """With one more decimal, if two chances that differ would otherwise read the same."""
    decimals += first != second and round(first, decimals + 2) == round(second, decimals + 2)
    return chance_text(first, decimals), chance_text(second, decimals)


def _form_of(cause: Cause) -> str:
    if cause.code is CauseCode.KEEPS_TRUMPS and cause.figure == cause.other_figure:
        return "higher"
    if cause.code is CauseCode.KEEPS_HIGH_CARDS and cause.other_cards:
        return "higher"
    if cause.code is CauseCode.KEEPS_SUIT and not cause.other_cards:
        return "whole"
    return "sure" if cause.is_exact and cause.code in _MAY_BE_SURE else "usual"


def _of_points(cause: Cause, better: Move, is_price: bool) -> Text:
    points, other = _as_told(cause.figure, cause.other_figure, is_price)
    takes, other_takes = _as_told(cause.trick_chance, cause.other_trick_chance, is_price)
    laid, other_laid = _as_told(points_of(cause.cards), points_of(cause.other_cards), is_price)
    is_fed = cause.code is CauseCode.FEEDS_PARTNER
    figures: dict[str, float | Text] = {"points": laid, "other": other_laid}
    if cause.is_exact and is_fed:
        form = "toPartner"
    elif cause.is_exact:
        form = ("gives", "takes")[round(takes)] + ("Gives", "Takes")[round(other_takes)]
        figures = {"points": round(abs(points)), "other": round(abs(other))}
    elif is_fed or (points_of(cause.cards) < points_of(cause.other_cards) and takes < 1):
        form = "toOurs" if is_fed else "toTheirs"
        figures["chance"] = _estimated(takes if is_fed else 1 - takes)
    else:
        form = "worse" if is_price else "better"
        if tells_trick_chance(cause):
            form = "lessOften" if is_price else "moreOften"
        elif not is_price and other < 0 and other_takes >= takes:
            form = "riskingLess"
        figures = {"points": round(abs(points - other)), "often": how_often(takes, other_takes)}
    throws = "yes" if better.verb is Verb.THROW else "no"
    return Text(f"comparisons.clauses.points.{form}", throws=throws, **figures)


def _reason(cause: Cause) -> Text:
    if cause.figure == 0 and cause.code in _FOR_A_LOW_STAKE:
        return Text("comparisons.reasons.CANNOT_WIN")
    if cause.figure == 1 and cause.code in _FOR_A_HIGH_STAKE:
        return Text("comparisons.reasons.CANNOT_LOSE")
    chance, other = chance_text(cause.figure), chance_text(cause.other_figure)
    if cause.other_figure:
        chance, other = chance_pair(cause.figure, cause.other_figure)
    form = ""
    if cause.code in (CauseCode.HOLDS_31, CauseCode.SHORT_OF_31):
        form = ".sure" if cause.figure in (0, 1) else ".usual"
    figures = {"chance": chance, "otherChance": other, "usual": chance_text(cause.target)}
    return Text(f"comparisons.reasons.{cause.code.name}{form}", **figures)


def _as_told(figure: float, other_figure: float, is_price: bool) -> tuple[float, float]:
    """The better move's first. A price is a cause for the worse move, whose figure it has first."""
    return (other_figure, figure) if is_price else (figure, other_figure)


def how_often(chance: float, other: float) -> Text:
    if not other:
        return Text("comparisons.often.alone", chance=_estimated(chance))
    return Text("comparisons.often.against", chance=_estimated(chance), other=_estimated(other))


def _estimated(chance: float) -> Text:
    """What happened on every sampled deal may still not happen on all."""
    return chance_text(short_of_certain(chance))
