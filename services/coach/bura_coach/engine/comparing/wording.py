"""A comparison in words. It needs only the codes and figures, so a kept one can be told again."""

from collections.abc import Iterator
from typing import Any

from bura_coach.engine.comparing.causes import Cause, CauseCode
from bura_coach.engine.comparing.clauses import (
    chance_pair,
    clause_of,
    how_often,
    is_reason,
    tells_trick_chance,
)
from bura_coach.engine.comparing.comparison import Comparison
from bura_coach.engine.comparing.ending import Ending, Line
from bura_coach.engine.comparing.gaps import Gap
from bura_rules.cards import Cards, Rank, pretty
from bura_rules.hand import HandEnd
from bura_rules.moves import STAKE_VERBS, Move, Verb
from bura_rules.variants import DECLARING_POINTS
from bura_words.catalogues import ENGLISH
from bura_words.text import Text

_SECOND_CAUSE = 0.35
_PRICE = 0.2
"""Each is the share of the main cause's worth that earns a place in the text."""
_STEPS_TOLD = 2
_FORCED = (CauseCode.FORCES_WIN, CauseCode.FORCES_DRAW)


def text_of(comparison: Comparison, language: str) -> str:
    return " ".join(_said(sentence, language) for sentence in _sentences(comparison))


def chances_text_of(gap: Gap, language: str) -> str:
    better, worse = chance_pair(gap.better_chance, gap.worse_chance, decimals=int(gap.is_of_match))
    measure = "match" if gap.is_of_match else "hand"
    text = Text(f"comparisons.chances.{measure}", better=better, worse=worse)
    if gap.value < gap.margin and not gap.is_tie:
        text = Text("comparisons.chances.inDoubt", chances=text)
    return text.say(language)


def cause_text_of(cause: Cause, better: Move, is_price: bool, language: str) -> str:
    form = "reason" if is_reason(cause) else "alone"
    return _said(_sentence(form, clause=clause_of(cause, better, is_price)), language)


def comparison_as_json(comparison: Comparison) -> dict[str, Any]:
    """In English, with the names that the API has."""
    gap, causes, gives_up, ending = comparison

    def listed(found: list[Cause], is_price: bool) -> list[dict[str, Any]]:
        return [
            each.as_json() | {"text": cause_text_of(each, gap.better, is_price, ENGLISH)}
            for each in found
        ]

    return {
        "better": str(gap.better),
        "worse": str(gap.worse),
        "measure": "match" if gap.is_of_match else "hand",
        "better_chance": gap.better_chance,
        "worse_chance": gap.worse_chance,
        "gap": gap.value,
        "uncertainty": gap.margin,
        "tie": gap.is_tie,
        "proved": gap.is_proved,
        "causes": listed(causes, False),
        "gives_up": listed(gives_up, True),
        "text": text_of(comparison, ENGLISH),
        "chances_text": chances_text_of(gap, ENGLISH),
        "ending": ending and ending.as_json(),
    }


def _said(sentence: Text, language: str) -> str:
    said = sentence.say(language)
    return said[0].title() + said[1:]  # Not upper(), which Georgian keeps for headings.


def _sentence(form: str, **parts: Text) -> Text:
    return Text(f"comparisons.sentences.{form}", **parts)


def _sentences(comparison: Comparison) -> Iterator[Text]:
    gap, causes, gives_up, ending = comparison
    better, worse = _named(gap.better, gap.worse), _named(gap.worse, gap.better)
    if not causes:
        form = ("lost", "drawn", "won")[round(gap.better_chance * 2)] if gap.is_proved else "near"
        yield Text(f"comparisons.ties.{form}", better=better, worse=worse)
        return
    choice = Text("comparisons.choice.ofMoves", better=better, worse=worse)
    if gap.better.verb is gap.worse.verb:
        choice = Text("comparisons.choice.ofCards", better=better, worse=pretty(gap.worse.cards))
    main, *others = causes
    form = "because" if is_reason(main) else "main"
    yield _sentence(form, choice=choice, clause=clause_of(main, gap.better))
    if not (ending and ending.better):
        least = _SECOND_CAUSE * main.worth * (main.code not in _FORCED)
        if also := next((c for c in others if c.worth >= least and _adds_to(main, c)), None):
            yield _also(main, also, gap.better)
        prices = (each for each in gives_up if each.worth >= _PRICE * main.worth)
        if price := next((each for each in prices if not _is_plain(each, comparison)), None):
            yield _sentence("price", clause=clause_of(price, gap.better, is_price=True))
    if ending:
        yield from _of_ending(ending, gap.better.seat, worse)


def _also(main: Cause, cause: Cause, better: Move) -> Text:
    """It does not name the same cards twice."""
    if cause.cards == main.cards and cause.code is CauseCode.KEEPS_SUIT:
        return _sentence("alsoTogether")
    if cause.cards == main.cards and cause.code is CauseCode.NEAR_MALYUTKA:
        return _sentence("alsoMalyutka", often=how_often(cause.figure, cause.other_figure))
    return _sentence("also", clause=clause_of(cause, better))


def _is_plain(price: Cause, comparison: Comparison) -> bool:
    """Whether it says only that cards which are led on purpose are then gone."""
    if price.code is CauseCode.KEEPS_SUIT:
        return comparison.better.verb is Verb.LEAD and not price.other_cards
    swapped = [cause.cards for cause in comparison.causes if cause.code is CauseCode.DRAWS_CARDS]
    return price.code is CauseCode.KEEPS_HIGH_CARDS and any(price.cards <= each for each in swapped)


def _adds_to(main: Cause, cause: Cause) -> bool:
    """Several causes may come down to taking the trick, and one of them says that well enough."""
    is_vague = cause.code is CauseCode.LATER_PLAY
    if cause.code is CauseCode.TAKES_LEAD:
        return not (tells_trick_chance(main) or main.target == DECLARING_POINTS)
    if main.code is CauseCode.TAKES_LEAD and not main.is_exact:
        return not (tells_trick_chance(cause) or cause.figure == main.figure or is_vague)
    return not is_vague


def _named(move: Move, beside: Move) -> Text:
    name = move.verb.value
    if move.verb is Verb.RAISE and beside.verb in STAKE_VERBS:
        name = "counter"
    elif move.verb not in STAKE_VERBS and beside.verb is Verb.RAISE:
        name = "playOn"
    return Text(f"comparisons.moves.{name}", cards=_cards(move.cards))


def _cards(cards: Cards) -> Text | str:
    """A seat that has laid its whole hand answers a malyutka with none."""
    return pretty(cards) or Text("comparisons.noCards")


def _of_ending(ending: Ending, seat: int, worse: Text) -> Iterator[Text]:
    if ending.opponent_cards:
        form = "holdsAllBut" if ending.in_stock else "holds"
        cards = pretty(ending.opponent_cards)
        yield Text(f"comparisons.ending.{form}", cards=cards, count=ending.in_stock)
    for form, line in (("better", ending.better), ("worse", ending.worse)):
        if line:
            parts = {"steps": _steps(line, seat), "result": _result(line, seat)}
            yield Text(f"comparisons.ending.{form}", move=worse, **parts)
    if ending.better and ending.worse and (cards := _swung(ending.better, ending.worse, seat)):
        yield Text("comparisons.ending.swing", cards=cards)


def _steps(line: Line, seat: int) -> Text:
    """The next moves after the first. A bura is told as the result."""
    told = line.moves[1 : 1 + _STEPS_TOLD]
    steps = [
        Text(
            f"comparisons.ending.step.{move.verb.value}",
            who="you" if move.seat == seat else "they",
            again="yes" if place and move.seat == told[place - 1].seat else "no",
            cards=_cards(move.cards),
        )
        for place, move in enumerate(told)
        if move.verb is not Verb.BURA
    ]
    first, second, *_ = *steps, "", ""
    return Text("comparisons.ending.steps", count=len(steps), first=first, second=second)


def _result(line: Line, seat: int) -> Text:
    (end, winner), points = line.outcome, line.positions[-1].points
    form = {None: "drawn", seat: "won", 1 - seat: "lost"}[winner]
    if end is HandEnd.BURA:
        form = "ourBura" if winner == seat else "theirBura"
    return Text(f"comparisons.ending.result.{form}", ours=points[seat], theirs=points[1 - seat])


def _swung(better: Line, worse: Line, seat: int) -> str:
    """The aces and tens, or else the lesser points, that the seat takes only in the better line."""
    if HandEnd.BURA in (better.outcome.end, worse.outcome.end):
        return ""
    cards = [card for card in better.taken_by(seat) - worse.taken_by(seat) if card.points]
    return pretty([card for card in cards if card.rank <= Rank.TEN] or cards)
