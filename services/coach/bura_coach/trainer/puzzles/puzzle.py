"""A mined puzzle, and its line of JSON."""

from enum import Enum
from typing import Any, NamedTuple

from bura_coach.engine.advising.reasons import Reason, ReasonCode
from bura_coach.engine.evaluating.proofs import Certainty
from bura_coach.trainer.kinds import Kind
from bura_coach.trainer.puzzles.ranking import Choice
from bura_coach.trainer.puzzles.themes import Theme
from bura_rules.notation import parse_move
from bura_rules.replay import replay
from bura_rules.view import View, view_of


class Difficulty(Enum):
    """Each is worth its least rating."""

    HARD = 1700
    MEDIUM = 1300
    EASY = 0

    @classmethod
    def of(cls, rating: int) -> "Difficulty":
        return next(each for each in cls if rating >= each.value)


class Puzzle(NamedTuple):
    id: str
    kind: Kind
    theme: Theme
    rating: int
    record: dict[str, Any]
    """Of the hand so far. It has every card, so only `view` may be shown."""
    choices: list[Choice]
    """Every legal move, the best first."""

    @property
    def variant(self) -> str:
        return str(self.record["variant"])

    @property
    def difficulty(self) -> Difficulty:
        return Difficulty.of(self.rating)

    @property
    def view(self) -> View:
        return view_of(replay(self.record).match, self.choices[0].move.seat)

    def as_json(self) -> dict[str, Any]:
        return self._asdict() | {
            "kind": self.kind.value,
            "theme": self.theme.value,
            "choices": [
                [str(move), *_rounded(chance, lost), certainty.name, code.name, *_rounded(*figures)]
                for move, chance, lost, certainty, (code, *figures) in self.choices
            ],
        }

    @classmethod
    def from_json(cls, line: dict[str, Any]) -> "Puzzle":
        choices = [
            Choice(parse_move(move), chance, lost, Certainty[sure], Reason(ReasonCode[code], *rest))
            for move, chance, lost, sure, code, *rest in line["choices"]
        ]
        kind, theme = Kind(line["kind"]), Theme(line["theme"])
        return cls(line["id"], kind, theme, line["rating"], line["record"], choices)


def _rounded(*figures: float) -> list[float]:
    return [round(figure, 3) for figure in figures]
