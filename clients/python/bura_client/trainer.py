"""Lessons, puzzles, replays and progress."""

import json
import secrets
from collections.abc import AsyncGenerator, Sequence
from typing import Any

from bura.v1 import (
    game_pb2,
    lesson_pb2,
    lesson_pb2_grpc,
    progress_pb2,
    progress_pb2_grpc,
    puzzle_pb2,
    puzzle_pb2_grpc,
    replay_pb2,
    replay_pb2_grpc,
)
from bura_client.errors import BuraError, unreachable
from bura_client.link import CALL_SECONDS, Link, Method, Request, Response
from bura_client.notation import parse_move, parse_variant

_REVIEW_SECONDS = 120
_PATIENCE_SECONDS = 5
"""For a coach or an archive that is away, and for a rated match that has only just ended."""


class Trainer:
    """A move is a message, or text such as "lead AS KS". `language` is "en" or "ka"."""

    def __init__(self, link: Link, language: str = "en") -> None:
        self.language = language
        self._link = link
        self._lessons = link.coach.stub(lesson_pb2_grpc.LessonServiceStub)
        self._puzzles = link.coach.stub(puzzle_pb2_grpc.PuzzleServiceStub)
        self._replays = link.coach.stub(replay_pb2_grpc.ReplayServiceStub)
        self._progress = link.coach.stub(progress_pb2_grpc.ProgressServiceStub)

    async def lessons(self) -> list[lesson_pb2.Lesson]:
        request = lesson_pb2.ListLessonsRequest(language=self.language)
        return list((await self._ask(self._lessons.ListLessons, request)).lessons)

    async def lesson(self, lesson_id: str) -> lesson_pb2.Lesson:
        request = lesson_pb2.GetLessonRequest(lesson_id=lesson_id, language=self.language)
        return (await self._ask(self._lessons.GetLesson, request)).lesson

    async def answer(
        self, lesson_id: str, step: int, answer: game_pb2.Move | str | int
    ) -> lesson_pb2.AnswerLessonStepResponse:
        """With a move, or for a question the index of a choice."""
        request = lesson_pb2.AnswerLessonStepRequest(
            lesson_id=lesson_id, step=step, language=self.language
        )
        if isinstance(answer, int):
            request.choice = answer
        else:
            request.move.CopyFrom(_move(answer))
        return await self._ask(self._lessons.AnswerLessonStep, request)

    async def themes(self) -> list[puzzle_pb2.PuzzleTheme]:
        request = puzzle_pb2.ListPuzzleThemesRequest(language=self.language)
        return list((await self._ask(self._puzzles.ListPuzzleThemes, request)).themes)

    async def causes(self) -> list[puzzle_pb2.PuzzleTheme]:
        """The causes of losses that have puzzles, for `next_puzzle`."""
        request = puzzle_pb2.ListPuzzleThemesRequest(language=self.language)
        return list((await self._ask(self._puzzles.ListPuzzleThemes, request)).causes)

    async def next_puzzle(
        self,
        variant: str = "",
        *,
        kind: str = "",
        difficulty: str = "",
        theme: str = "",
        cause: str = "",
        skip: Sequence[str] = (),
    ) -> puzzle_pb2.Puzzle:
        """`kind` is lead, answer, declaring or call, and `difficulty` easy, medium or hard."""
        request = puzzle_pb2.GetNextPuzzleRequest(
            language=self.language,
            variant=parse_variant(variant) if variant else game_pb2.VARIANT_UNSPECIFIED,
            kind=puzzle_pb2.DecisionKind.Value(f"DECISION_KIND_{kind.upper() or 'UNSPECIFIED'}"),
            difficulty=puzzle_pb2.Difficulty.Value(
                f"DIFFICULTY_{difficulty.upper() or 'UNSPECIFIED'}"
            ),
            theme_id=theme,
            cause_id=cause,
            skip_puzzle_ids=skip,
        )
        return (await self._ask(self._puzzles.GetNextPuzzle, request)).puzzle

    async def next_mistake(self, skip: Sequence[str] = ()) -> puzzle_pb2.Puzzle | None:
        request = puzzle_pb2.GetNextMistakeRequest(language=self.language, skip_puzzle_ids=skip)
        response = await self._ask(self._puzzles.GetNextMistake, request)
        return response.puzzle if response.HasField("puzzle") else None

    async def daily_puzzle(self) -> puzzle_pb2.Puzzle:
        request = puzzle_pb2.GetDailyPuzzleRequest(language=self.language)
        return (await self._ask(self._puzzles.GetDailyPuzzle, request)).puzzle

    async def puzzle(self, puzzle_id: str) -> puzzle_pb2.Puzzle:
        request = puzzle_pb2.GetPuzzleRequest(puzzle_id=puzzle_id, language=self.language)
        return (await self._ask(self._puzzles.GetPuzzle, request)).puzzle

    async def attempt(
        self, puzzle_id: str, move: game_pb2.Move | str, *, request_id: str = ""
    ) -> puzzle_pb2.AttemptPuzzleResponse:
        request = puzzle_pb2.AttemptPuzzleRequest(
            puzzle_id=puzzle_id,
            move=_move(move),
            request_id=request_id or secrets.token_urlsafe(12),
            language=self.language,
        )
        return await self._ask(self._puzzles.AttemptPuzzle, request)

    async def replay(
        self,
        match: str | dict[str, Any],
        hand: int = 1,
        *,
        seat: int | None = None,
        open_cards: bool = False,
    ) -> replay_pb2.GetReplayResponse:
        """One hand's positions, of a table's id or a record."""
        request = replay_pb2.GetReplayRequest(hand=hand, seat=seat, open_cards=open_cards)
        _name_match(request, match)
        return await self._ask(self._replays.GetReplay, request)

    async def review(
        self, table_id: str, *, timeout: float = _REVIEW_SECONDS
    ) -> replay_pb2.GetReviewResponse:
        request = replay_pb2.GetReviewRequest(table_id=table_id, language=self.language)
        return await self._ask_after_a_match(self._replays.GetReview, request, timeout)

    async def stream_review(
        self, match: str | dict[str, Any], *, seat: int | None = None
    ) -> AsyncGenerator[replay_pb2.StreamReviewResponse, None]:
        """Of a table's id or a record: each `hand` as it is judged, one's own first, and `done`.

        A lost stream is opened again, and no hand comes twice.
        """
        request = replay_pb2.StreamReviewRequest(language=self.language, seat=seat)
        _name_match(request, match)
        link, backoff, judged = self._link, self._link.backoff(_PATIENCE_SECONDS), 0
        while True:
            stream = self._replays.StreamReview(request, metadata=link.metadata)
            try:
                while response := await link.read(link.coach, stream, _REVIEW_SECONDS):
                    if response.HasField("done"):
                        yield response
                        return
                    if response.hand.judged_count > judged:
                        judged = response.hand.judged_count
                        backoff.reset()
                        yield response
                raise unreachable("The coach's stream ended too soon.")
            except BuraError as error:
                error.is_passing |= error.reason == "RATED_MATCH"
                await link.recover_from(error, backoff)
            finally:
                stream.cancel()

    async def add_to_progress(self, table_id: str, *, timeout: float = _REVIEW_SECONDS) -> bool:
        """Has one's own choices in a match judged. Returns whether they were kept."""
        request = progress_pb2.AddToProgressRequest(table_id=table_id)
        return (await self._ask_after_a_match(self._progress.AddToProgress, request, timeout)).kept

    async def progress(
        self, variant: str = "", *, matches: int = 0, review_recent: bool = False
    ) -> progress_pb2.GetProgressResponse:
        """`review_recent` first adds the recent matches that this coach has yet to judge."""
        request = progress_pb2.GetProgressRequest(
            language=self.language,
            variant=parse_variant(variant) if variant else game_pb2.VARIANT_UNSPECIFIED,
            match_count=matches,
        )
        if review_recent:
            for table_id in (await self.progress(variant, matches=1)).unreviewed_table_ids:
                await self.add_to_progress(table_id)
        return await self._ask(self._progress.GetProgress, request)

    async def _ask_after_a_match(
        self, method: Method[Request, Response], request: Request, timeout: float
    ) -> Response:
        backoff = self._link.backoff(_PATIENCE_SECONDS)
        while True:
            try:
                return await self._ask(method, request, timeout)
            except BuraError as error:
                error.is_passing = error.reason == "RATED_MATCH"
                await backoff.wait_or_raise(error)

    async def _ask(
        self, method: Method[Request, Response], request: Request, timeout: float = CALL_SECONDS
    ) -> Response:
        return await self._link.call(self._link.coach, method, request, timeout, _PATIENCE_SECONDS)


def _name_match(
    request: replay_pb2.GetReplayRequest | replay_pb2.StreamReviewRequest,
    match: str | dict[str, Any],
) -> None:
    if isinstance(match, str):
        request.table_id = match
    else:
        request.record_json = json.dumps(match)


def _move(move: game_pb2.Move | str) -> game_pb2.Move:
    return parse_move(move) if isinstance(move, str) else move
