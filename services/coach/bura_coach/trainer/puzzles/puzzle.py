"""A mined puzzle, and its line of JSON."""

from enum import Enum
from typing import Any, NamedTuple

from bura_coach.engine.knowledge.info_set import InfoSet
from bura_coach.engine.networks import model
from bura_coach.trainer.kinds import Kind
from bura_coach.trainer.loss_causes import LossCause
from bura_coach.trainer.puzzles.figures import Figures
from bura_coach.trainer.puzzles.ranking import Ranking
from bura_coach.trainer.puzzles.themes import Theme
from bura_rules.moves import Move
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
    answer: Move
    causes: list[LossCause]
    """Why the two best of the wrong moves are wrong."""
    figures: Figures | None
    """None once it is retired, since its answer is no longer clearly best."""

    @property
    def variant(self) -> str:
        return str(self.record["variant"])

    @property
    def difficulty(self) -> Difficulty:
        return Difficulty.of(self.rating)

    @property
    def is_retired(self) -> bool:
        return self.figures is None

    @property
    def view(self) -> View:
        return view_of(replay(self.record).match, self.answer.seat)

    def ranking(self) -> Ranking:
        """As the search that mined it had them."""
        assert self.figures is not None
        info_set = InfoSet(self.view, model.load())
        return Ranking.of(info_set, self.figures.evaluation(info_set))

    def retired(self) -> "Puzzle":
        return self._replace(causes=[], figures=None)

    def as_json(self) -> dict[str, Any]:
        return self._asdict() | {
            "kind": self.kind.value,
            "theme": self.theme.value,
            "answer": str(self.answer),
            "causes": [cause.value for cause in self.causes],
            "figures": self.figures and self.figures.as_json(),
        }

    @classmethod
    def from_json(cls, line: dict[str, Any]) -> "Puzzle":
        return cls(
            id=line["id"],
            kind=Kind(line["kind"]),
            theme=Theme(line["theme"]),
            rating=line["rating"],
            record=line["record"],
            answer=parse_move(line["answer"]),
            causes=list(map(LossCause, line["causes"])),
            figures=line["figures"] and Figures.from_json(line["figures"]),
        )
