"""Judging an attempt, and finding what to compare it with."""

from typing import NamedTuple

from bura_coach.engine.comparing.comparison import Comparison
from bura_coach.engine.reviewing.verdicts import LEAST_LOSS
from bura_coach.trainer.kinds import Kind
from bura_coach.trainer.puzzles.ranking import Choice, Ranking
from bura_rules.errors import IllegalMove, Offence
from bura_rules.moves import STAKE_VERBS, Move, Verb
from bura_rules.trick import Trick
from bura_rules.turn import Turn
from bura_rules.view import View
from bura_words.text import Text


class Solution(NamedTuple):
    is_correct: bool
    choices: list[Choice]
    remark: Text | None
    """On a right attempt that the comparison does not speak of."""
    comparison: Comparison | None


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


def solve(ranking: Ranking, kind: Kind, move: Move) -> Solution:
    """The best move is compared with a wrong attempt, or else with the best of the wrong moves."""
    wrong = [each.move for each in ranking.choices if _is_wrong(each, kind)]
    if move in wrong:
        return Solution(False, ranking.choices, None, ranking.best_against(move))
    remark = None
    if move != ranking.best:
        plays_on = kind is Kind.CALL and not {move.verb, ranking.best.verb} & set(STAKE_VERBS)
        remark = Text(f"puzzles.solution.{'rightToPlayOn' if plays_on else 'aboutAsGood'}")
    elif not wrong:
        remark = Text("puzzles.solution.noneIsWrong")
    return Solution(
        True, ranking.choices, remark, ranking.best_against(wrong[0]) if wrong else None
    )


def _is_wrong(choice: Choice, kind: Kind) -> bool:
    """Where the question is a call, any card plays on."""
    verdict = choice.verdicts.call if kind is Kind.CALL else choice.verdicts.card
    return bool(verdict and (verdict.in_hands >= LEAST_LOSS or verdict.is_impossible_declaration))
