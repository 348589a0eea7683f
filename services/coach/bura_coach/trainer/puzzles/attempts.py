"""Judging an attempt, and putting its solution into words."""

from typing import NamedTuple

from bura_coach.engine.judging import Label
from bura_coach.engine.proofs import Certainty
from bura_coach.engine.reasons import ReasonCode, percent
from bura_coach.trainer.kinds import Kind
from bura_coach.trainer.language import Text
from bura_coach.trainer.puzzles.ranking import Choice
from bura_coach.trainer.puzzles.themes import WORDS, Theme, theme_of
from bura_rules.cards import pretty
from bura_rules.errors import IllegalMove, Offence
from bura_rules.moves import STAKE_VERBS, Move, Verb
from bura_rules.trick import Trick
from bura_rules.turn import Turn
from bura_rules.view import View

_LEAD = Text("It is your lead. Find the best move.", "თქვენ ჩამოდიხართ. იპოვეთ საუკეთესო სვლა.")
_ANSWER = Text("Find the best answer to this lead.", "იპოვეთ საუკეთესო პასუხი ამ ჩამოსვლაზე.")
_DECLARING = Text("Declare, or find the best lead.", "თქვით „ვარ“ ან იპოვეთ საუკეთესო ჩამოსვლა.")
_CALL = Text(
    "They have raised. Accept, fold or raise? Mind the score.",
    "მეტოქემ ფასი ასწია. მიიღებთ, დათმობთ თუ კიდევ ასწევთ? ანგარიშიც გაითვალისწინეთ.",
)
_RAISING = Text("Raise, or play on?", "ფასს ასწევთ თუ ასე გააგრძელებთ?")
_VERBS = {
    Verb.LEAD: Text("lead", "ჩამოსვლა"),
    Verb.BEAT: Text("beat with", "გაჭრა"),
    Verb.THROW: Text("throw", "გატანება"),
    Verb.BURA: Text("put down the bura", "ბურა"),
    Verb.MALYUTKA: Text("put down the malyutka", "მალიუტკა"),
    Verb.DECLARE: Text("declare", "„ვარ“"),
    Verb.RAISE: Text("raise", "ფასის აწევა"),
    Verb.ACCEPT: Text("accept", "მიღება"),
    Verb.FOLD: Text("fold", "დათმობა"),
}
_BEST = Text("The best move is to {move}.", "საუკეთესო სვლაა {move}.")
_CHANCE = Text("It wins the hand {chance} of the time.", "დარიგების მოგების შანსია {chance}.")
_BY_RESULT = (
    Text("It loses, as every move does.", "ის აგებს, როგორც ყველა სხვა სვლა."),
    Text("With best play it draws.", "უშეცდომო თამაშით ყაიმი გამოდის."),
    Text("With best play it wins for certain.", "უშეცდომო თამაშით ის ნამდვილად იგებს."),
)
_PLAYING_ON = Text(
    "Played out, you win the hand {chance} of the time.",
    "თუ ბოლომდე ითამაშებთ, დარიგების მოგების შანსია {chance}.",
)
_NEEDED = Text("At this score, accepting takes {chance}.", "მისაღებად აქ {chance} სჭირდება.")
_NEXT_BEST = Text(
    "The next best, to {move}, gives away {points} points of chance.",
    "მომდევნო სვლა ({move}) შანსის {points} პუნქტს კარგავს.",
)
_YOURS = Text(
    "Yours, to {move}, gives away {points} points of chance.",
    "თქვენი სვლა ({move}) შანსის {points} პუნქტს კარგავს.",
)
_RIGHT_TO_PLAY_ON = Text("You were right to play on.", "ფასის აუწევლად გაგრძელება სწორი იყო.")
_GOOD_ENOUGH = Text("Yours is about as good.", "თქვენი სვლაც დაახლოებით ისეთივე კარგია.")


class Solution(NamedTuple):
    is_correct: bool
    choices: list[Choice]
    theme: Theme
    explanation: Text


def prompt_for(kind: Kind, view: View) -> Text:
    assert view.hand is not None
    if kind is Kind.CALL:
        return _CALL if view.hand.stakes.unanswered else _RAISING
    return {Kind.LEAD: _LEAD, Kind.ANSWER: _ANSWER, Kind.DECLARING: _DECLARING}[kind]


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
    lost = next(each.given_away for each in choices if each.move == move)
    if plays_on := kind is Kind.CALL and move.verb not in STAKE_VERBS:
        lost = min(each.given_away for each in choices if each.move.verb not in STAKE_VERBS)
    is_correct, theme = lost < Label.INACCURACY.value, theme_of(view, choices)
    words = _BEST.filled(move=_named(choices[0].move)).then(_chances(choices))
    if not is_correct:
        words = words.then(_YOURS.filled(move=_named(move), points=round(lost * 100)))
    elif move != choices[0].move:
        words = words.then(_RIGHT_TO_PLAY_ON if plays_on else _GOOD_ENOUGH)
    elif len(choices) > 1 and (points := round(choices[1].given_away * 100)) > 1:
        words = words.then(_NEXT_BEST.filled(move=_named(choices[1].move), points=points))
    return Solution(is_correct, choices, theme, words.then(WORDS[theme][1]))


def _chances(choices: list[Choice]) -> Text:
    best = choices[0]
    if best.move.verb not in STAKE_VERBS:
        if best.certainty is not Certainty.ESTIMATED:
            return _BY_RESULT[round(best.win_chance * 2)]
        return _CHANCE.filled(chance=_percent(best.win_chance))
    words = _PLAYING_ON.filled(chance=_percent(max(each.win_chance for each in choices)))
    if best.reason.code in (ReasonCode.ABOVE_THRESHOLD, ReasonCode.BELOW_THRESHOLD):
        words = words.then(_NEEDED.filled(chance=_percent(best.reason.threshold)))
    return words


def _percent(chance: float) -> Text:
    said = percent(chance)
    return Text(said, said.replace("under ", "<").replace("over ", ">"))


def _named(move: Move) -> Text:
    cards = pretty(move.cards)
    return Text._make(f"{verb} {cards}".strip() for verb in _VERBS[move.verb])
