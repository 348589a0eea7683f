"""What a lesson is made of, and judging an answer by the real rules. The learner is seat 0."""

from collections.abc import Sequence
from itertools import accumulate
from typing import NamedTuple

from bura_coach.trainer.lessons.broken_rules import explain
from bura_rules.cards import points_of, pretty
from bura_rules.errors import IllegalMove, Offence
from bura_rules.match import Match
from bura_rules.moves import Move
from bura_words.text import Text

LEARNER = 0


class Verdict(NamedTuple):
    is_correct: bool
    text: Text
    states: Sequence[Match] = ()
    """After each move that follows from a right answer."""
    offence: Offence | None = None


class Play(NamedTuple):
    """A move to find."""

    text_id: str
    """What the ids of its texts begin with."""
    moves: list[Move]
    """The learner's, and then the replies."""
    wrong: list[str]
    """The wrong moves that have a text: each is a move without its seat, or else a verb."""
    deal: Match | None = None
    """None to go on from the step before."""
    is_guided: bool = False
    """Whether the move is pointed at, for one who has never played."""

    def judge(self, match: Match, move: Move) -> Verdict:
        try:
            match.play(move)
        except IllegalMove as error:
            return Verdict(False, explain(error.offence, match, move), offence=error.offence)
        if move == self.moves[0]:
            return Verdict(True, Text(f"{self.text_id}.right"), states_after(match, self.moves))
        if self.is_guided:
            return Verdict(False, Text("coach.followTheGuide"))
        written = str(move).partition(" ")[2]
        key = written.replace(" ", "-") if written in self.wrong else move.verb.value
        cards, points = pretty(move.cards), points_of(move.cards)
        return Verdict(False, Text(f"{self.text_id}.wrong.{key}", cards=cards, points=points))


class Question(NamedTuple):
    text_id: str
    choices: list[str]
    answer: str
    deal: Match | None = None
    hides_points: bool = False

    @property
    def labels(self) -> list[Text]:
        return [Text(f"{self.text_id}.choices.{choice}.label") for choice in self.choices]

    def judge(self, index: int) -> Verdict:
        choice = self.choices[index]
        return Verdict(choice == self.answer, Text(f"{self.text_id}.choices.{choice}.why"))


Step = Play | Question


def prompt_of(step: Step) -> Text:
    return Text(f"{step.text_id}.text")


class Lesson(NamedTuple):
    id: str
    steps: tuple[Step, ...]

    @property
    def title(self) -> Text:
        return Text(f"lessons.{self.id}.title")

    @property
    def summary(self) -> Text:
        return Text(f"lessons.{self.id}.summary")

    def positions(self) -> list[Match]:
        """Where each step starts."""
        found, match = [], None
        for step in self.steps:
            match = step.deal or match
            assert match is not None
            found.append(match)
            if isinstance(step, Play):
                match = states_after(match, step.moves)[-1]
        return found


def states_after(match: Match, moves: list[Move]) -> list[Match]:
    """One for each move."""
    return list(accumulate(moves, Match.play, initial=match))[1:]
