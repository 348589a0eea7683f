"""Judging an attempt, and putting its solution into words."""

from typing import Literal, NamedTuple

from bura_coach.engine.advising.reasons import ReasonCode, chance_text
from bura_coach.engine.evaluating.proofs import Certainty
from bura_coach.engine.reviewing.judging import Label
from bura_coach.trainer.kinds import Kind
from bura_coach.trainer.puzzles.ranking import Choice
from bura_coach.trainer.puzzles.themes import Theme, theme_of
from bura_rules.cards import pretty
from bura_rules.errors import IllegalMove, Offence
from bura_rules.moves import STAKE_VERBS, Move, Verb
from bura_rules.trick import Trick
from bura_rules.turn import Turn
from bura_rules.view import View
from bura_words.text import Text

_BY_RESULT = (
    Text("puzzles.solution.certainLoss"),
    Text("puzzles.solution.certainDraw"),
    Text("puzzles.solution.certainWin"),
)


class Solution(NamedTuple):
    is_correct: bool
    choices: list[Choice]
    theme: Theme
    explanation: list[Text]
    """Whole sentences."""


def prompt_for(kind: Kind, view: View) -> Text:
    assert view.hand is not None
    if kind is Kind.CALL and not view.hand.stakes.unanswered:
        return Text("puzzles.prompts.raising")
    return Text(f"puzzles.prompts.{kind.value}")


def as_posed(view: View, kind: Kind) -> View:
    """A question about the cards offers no raise."""
    assert view.hand is not None
    if kind is Kind.CALL:
        return view
    plays = tuple(move for move in view.hand.legal_moves if move.verb not in STAKE_VERBS)
    return view._replace(hand=view.hand._replace(legal_moves=plays))


def check_legal(view: View, move: Move) -> None:
    """Raises `IllegalMove`, saying why."""
    hand = view.hand
    assert hand is not None
    if move in hand.legal_moves:
        return
    plays = tuple(Move(play.seat, play.verb, play.cards) for play in hand.trick.plays)
    taken_over = any(play.verb is Verb.MALYUTKA for play in plays)
    trick = Trick(plays, hand.trick.winner, hand.trick.winning, taken_over=taken_over)
    trump, has_tricks = hand.trump_card.suit, bool(hand.tricks)
    Turn(view.rules, move.seat, hand.cards, trump, trick, hand.stakes, has_tricks).check(move)
    raise IllegalMove(Offence.CANNOT_RAISE, "This one is about the cards, so there is no raising.")


def solve(view: View, kind: Kind, choices: list[Choice], move: Move) -> Solution:
    """Given every legal move, the best first. Where the question is a call, any card plays on."""
    played = next(each for each in choices if each.move == move)
    lost = played.given_away
    if plays_on := kind is Kind.CALL and move.verb not in STAKE_VERBS:
        lost = min(each.given_away for each in choices if each.move.verb not in STAKE_VERBS)
    is_correct, theme = lost < Label.INACCURACY.value, theme_of(view, choices)
    said = [_about("best", choices[0]), *_chances(choices)]
    if not is_correct:
        said.append(_about("yours", played._replace(given_away=lost)))
    elif move != choices[0].move and plays_on:
        said.append(Text("puzzles.solution.rightToPlayOn"))
    elif move != choices[0].move:
        said.append(Text("puzzles.solution.aboutAsGood"))
    elif len(choices) > 1 and _points_lost(choices[1]) > 1:
        said.append(_about("nextBest", choices[1]))
    return Solution(is_correct, choices, theme, [*said, theme.description])


def _chances(choices: list[Choice]) -> list[Text]:
    best = choices[0]
    if best.move.verb not in STAKE_VERBS:
        if best.certainty is not Certainty.ESTIMATED:
            return [_BY_RESULT[round(best.win_chance * 2)]]
        return [Text("puzzles.solution.chance", chance=chance_text(best.win_chance))]
    played_out = max(each.win_chance for each in choices)
    said = [Text("puzzles.solution.playedOut", chance=chance_text(played_out))]
    if best.reason.code in (ReasonCode.ABOVE_THRESHOLD, ReasonCode.BELOW_THRESHOLD):
        needed = chance_text(best.reason.threshold)
        said.append(Text("puzzles.solution.neededToAccept", chance=needed))
    return said


def _about(role: Literal["best", "nextBest", "yours"], choice: Choice) -> Text:
    """Each verb has a sentence of its own, since a grammar may bend the rest around it."""
    cards, points = pretty(choice.move.cards), _points_lost(choice)
    return Text(f"puzzles.solution.{role}.{choice.move.verb.value}", cards=cards, points=points)


def _points_lost(choice: Choice) -> int:
    return round(choice.given_away * 100)
