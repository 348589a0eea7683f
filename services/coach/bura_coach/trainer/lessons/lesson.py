"""What a lesson is made of, and judging an answer by the real rules. The learner is seat 0."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from bura_coach.trainer.language import Text
from bura_coach.trainer.lessons.broken_rules import explain
from bura_rules.cards import points_of, pretty
from bura_rules.deal import Deal
from bura_rules.errors import IllegalMove, Offence
from bura_rules.match import Match
from bura_rules.moves import Move
from bura_rules.notation import parse_card, parse_move
from bura_rules.variants import Rules

LEARNER = 0


def set_deal(
    rules: Rules, hands: Sequence[str], trump: str, stock: str = "", moves: str = ""
) -> Match:
    """`stock` is its top, and the cards not named lie under that. `moves` has ";" between."""
    held = tuple(frozenset(map(parse_card, hand.split())) for hand in hands)
    top, face_up = list(map(parse_card, stock.split())), parse_card(trump)
    rest = sorted(rules.deck.difference(*held, top, [face_up]))
    played = _moves(moves)
    leader = played[0].seat if played else LEARNER
    return [*_states(Match(rules).deal(Deal(leader, held, (*top, *rest, face_up))), played)][-1]


class Verdict(NamedTuple):
    is_correct: bool
    text: Text
    states: Sequence[Match] = ()
    """After each move that follows from a right answer."""
    offence: Offence | None = None


class Play(NamedTuple):
    """A move to find."""

    text: Text
    moves: str
    """The learner's, and then the replies."""
    why: Text
    why_not: dict[str, Text]
    """By a move without its seat, or else by its verb. It may use {cards} and their {points}."""
    deal: Match | None = None
    """None to go on from the step before."""

    def judge(self, match: Match, move: Move) -> Verdict:
        try:
            match.play(move)
        except IllegalMove as error:
            return Verdict(False, explain(error.offence, match, move), offence=error.offence)
        script = _moves(self.moves)
        if move == script[0]:
            return Verdict(True, self.why, [*_states(match, script)][1:])
        why_not = self.why_not.get(str(move).partition(" ")[2]) or self.why_not[move.verb.value]
        figures = {"cards": pretty(move.cards), "points": points_of(move.cards)}
        return Verdict(False, why_not.filled(**figures))


class Question(NamedTuple):
    text: Text
    choices: dict[Text | str, Text]
    """Each with why it is right, or wrong. A `str` is the same in every language."""
    answer: int
    deal: Match | None = None
    hides_points: bool = False

    def judge(self, choice: int) -> Verdict:
        return Verdict(choice == self.answer, list(self.choices.values())[choice])


Step = Play | Question


class Lesson(NamedTuple):
    id: str
    title: Text
    summary: Text
    steps: tuple[Step, ...]

    def positions(self) -> list[Match]:
        """Where each step starts."""
        found, match = [], None
        for step in self.steps:
            match = step.deal or match
            assert match is not None
            found.append(match)
            if isinstance(step, Play):
                *_, match = _states(match, _moves(step.moves))
        return found


def _moves(text: str) -> list[Move]:
    return [parse_move(each) for each in text.split(";") if each]


def _states(match: Match, moves: list[Move]) -> Iterator[Match]:
    yield match
    for move in moves:
        match = match.play(move)
        yield match
