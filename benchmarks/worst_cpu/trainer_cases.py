"""The costliest requests of the trainer and of practice."""

import json
from collections.abc import AsyncIterator
from typing import Any

from benchmarks.worst_cpu.case import Case, by
from tests.support.playing import plain_move, resigned_match, view_where


async def trainer_cases(
    player: Any, rival: Any, long_table_id: str, long_record: dict[str, Any]
) -> AsyncIterator[Case]:
    """The player had a seat at the long table. The record is as long as a request can carry."""
    lesson = await player.trainer.lesson((await player.trainer.lessons())[0].id)
    for method in ("ListLessons", "GetDailyPuzzle", "ListPuzzleThemes", "GetNextPuzzle"):
        yield by(player, method, language="ka")
    yield by(player, "GetLesson", lesson_id=lesson.id)
    step, moves = next((n, s.view.legal_moves) for n, s in enumerate(lesson.steps) if not s.choices)
    yield by(player, "AnswerLessonStep", lesson_id=lesson.id, step=step, move=moves[0])
    puzzle = await player.trainer.daily_puzzle()
    yield by(player, "GetPuzzle", puzzle_id=puzzle.id)
    attempt = {"move": puzzle.view.legal_moves[0], "request_id": "r" * 128}
    yield by(player, "AttemptPuzzle", puzzle_id=puzzle.id, **attempt)
    yield by(player, "GetReplay", table_id=long_table_id)
    yield by(
        player, "GetReview, of a short match", table_id=(await resigned_match([player, rival])).id
    )
    yield by(player, "GetReview", table_id=long_table_id)
    for method in ("GetNextMistake", "GetProgress"):
        yield by(player, method)

    start = {"record_json": json.dumps(long_record), "moves": 0}
    yield by(player, "PlayComputer, from a record", start=start, computer_pace_ms=10_000)
    table = await player.play_computer("two-vs-two")
    view = await view_where(table, lambda view: view.legal_moves)
    await table.play(plain_move(view))
    yield by(player, "TakeBack", table_id=table.id)
    told = {"rules": view.rules, "cards": view.cards, "trump_card": view.trump_card, "leader": 0}
    yield by(player, "AdviseFromMoves", **told)
