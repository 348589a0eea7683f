"""Puzzles and their solutions, as messages."""

import random
from collections import Counter
from collections.abc import Collection
from functools import cache

from bura.internal.v1 import trainer_data_pb2 as data
from bura.v1 import coach_pb2
from bura.v1 import puzzle_pb2 as api
from bura_coach.comparison_messages import comparison_message
from bura_coach.messages import cost_message, reason_message
from bura_coach.trainer.api.tallies import KINDS, KINDS_BY_NUMBER
from bura_coach.trainer.loss_causes import LossCause
from bura_coach.trainer.puzzles.attempts import Solution, as_posed, prompt_for
from bura_coach.trainer.puzzles.collection import pick, puzzles
from bura_coach.trainer.puzzles.puzzle import Difficulty, Puzzle
from bura_coach.trainer.puzzles.ranking import Choice
from bura_coach.trainer.puzzles.themes import Theme
from bura_rules.view import View
from bura_wire.cards import move_to_proto
from bura_wire.views import view_from_proto, view_to_proto

DIFFICULTIES = {each: api.Difficulty.Value(f"DIFFICULTY_{each.name}") for each in Difficulty}

_RATING_IF_UNKNOWN = 1500


def puzzle_message(puzzle: Puzzle, known: data.ReadPuzzlesResponse, language: str) -> api.Puzzle:
    """`known` is empty while the players service is away."""
    view = puzzle.view
    untried = api.PUZZLE_STATUS_NEW if known.HasField("standing") else api.PUZZLE_STATUS_UNSPECIFIED
    return api.Puzzle(
        id=puzzle.id,
        view=view_to_proto(view),
        prompt=prompt_for(puzzle.kind, view).say(language),
        kind=KINDS[puzzle.kind],
        difficulty=DIFFICULTIES[puzzle.difficulty],
        rating=puzzle.rating,
        status=known.tried.get(puzzle.id, untried),
        retired=puzzle.is_retired,
    )


def picked_messages(
    among: list[Puzzle],
    count: int,
    known: data.ReadPuzzlesResponse,
    language: str,
    skipped: Collection[str] = (),
) -> list[api.Puzzle]:
    rating = known.standing.rating if known.HasField("standing") else _RATING_IF_UNKNOWN
    picked = pick(among, count, rating, set(known.tried), set(skipped), random.Random())
    return [puzzle_message(each, known, language) for each in picked]


def view_of_mistake(mistake: data.Mistake) -> View:
    return as_posed(view_from_proto(mistake.view), KINDS_BY_NUMBER[mistake.kind])


def mistake_message(entry: data.PuzzleEntry, language: str) -> api.Puzzle:
    view = view_of_mistake(entry.mistake)
    return api.Puzzle(
        id=entry.puzzle_id,
        view=view_to_proto(view),
        prompt=prompt_for(KINDS_BY_NUMBER[entry.mistake.kind], view).say(language),
        kind=entry.mistake.kind,
        status=entry.status,
        mistake=entry.mistake.source,
    )


def solution_message(solution: Solution, theme: Theme, language: str) -> api.PuzzleSolution:
    said = [solution.remark.say(language)] if solution.remark else []
    comparison = comparison_message(solution.comparison, language) if solution.comparison else None
    if comparison:
        said += [comparison.text, comparison.chances_text]
    return api.PuzzleSolution(
        moves=map(_move_message, solution.choices),
        theme=theme_message(theme, language),
        explanation=" ".join(filter(None, said)),
        comparison=comparison,
    )


def _move_message(choice: Choice) -> api.PuzzleMove:
    verdict = choice.verdicts.call or choice.verdicts.card
    return api.PuzzleMove(
        move=move_to_proto(choice.move),
        win_chance=choice.win_chance,
        given_away=choice.given_away,
        reason=reason_message(choice.reason),
        certainty=coach_pb2.Certainty.Value(f"CERTAINTY_{choice.certainty.name}"),
        cost=cost_message(verdict.cost) if verdict else None,
    )


def theme_message(theme: Theme, language: str) -> api.PuzzleTheme:
    return api.PuzzleTheme(
        id=theme.value,
        title=theme.title.say(language),
        description=theme.description.say(language),
        puzzle_count=_counts()[theme],
    )


def cause_message(cause: LossCause, language: str) -> api.PuzzleTheme:
    return api.PuzzleTheme(
        id=cause.value,
        title=cause.title.say(language),
        description=cause.advice.say(language),
        puzzle_count=_counts()[cause],
    )


@cache
def _counts() -> Counter[Theme | LossCause]:
    counts: Counter[Theme | LossCause] = Counter(each.theme for each in puzzles().values())
    counts.update(cause for each in puzzles().values() for cause in each.causes)
    return counts
