"""bura.v1.PuzzleService."""

import re
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, nullcontext
from datetime import UTC, datetime

from bura.internal.v1 import trainer_data_pb2 as data
from bura.v1 import game_pb2
from bura.v1 import puzzle_pb2 as api
from bura_coach.engine.knowledge.beliefs import ShouldStop
from bura_coach.fair_play import FairPlay
from bura_coach.trainer.api import puzzle_messages as messages
from bura_coach.trainer.api.requests import chosen, move_of, variant_named
from bura_coach.trainer.api.tallies import KINDS, KINDS_BY_NUMBER
from bura_coach.trainer.loss_causes import LossCause
from bura_coach.trainer.peers import TrainerData
from bura_coach.trainer.puzzles.attempts import check_legal, solve
from bura_coach.trainer.puzzles.collection import Filter, daily, every_puzzle, puzzles
from bura_coach.trainer.puzzles.ranking import rank
from bura_coach.trainer.puzzles.themes import Theme, theme_of
from bura_coach.workers.fair_queue import Priority
from bura_coach.workers.pool import Workers
from bura_rules.errors import IllegalMove
from bura_rules.moves import Move
from bura_rules.view import View
from bura_serving.calls.limits import request_id_or_new
from bura_serving.calls.rpc import Call
from bura_serving.refusals import Reason, Refused

_MISTAKE_ID = re.compile("[0-9a-f]{24}-[0-9]{1,9}-[0-9]{1,9}")
_MOST_SKIPPED = 100
_SEARCH_FOR_A_MISTAKE = 3
"""Times the budget of advice. A retired puzzle gets the same."""


class PuzzleServicer:
    def __init__(self, workers: Workers, fair_play: FairPlay, store: TrainerData) -> None:
        self._workers = workers
        self._fair_play = fair_play
        self._store = store

    async def GetNextPuzzle(
        self, request: api.GetNextPuzzleRequest, call: Call
    ) -> api.GetNextPuzzleResponse:
        skipped = _skipped(request.skip_puzzle_ids)
        if not (fitting := _filter(request).fitting()):
            raise Refused(Reason.PUZZLE_NOT_FOUND, "No puzzle fits all of those filters.")
        known = await self._known(call, data.ReadPuzzlesRequest())
        [puzzle] = messages.picked_messages(fitting, 1, known, request.language, skipped)
        return api.GetNextPuzzleResponse(puzzle=puzzle, standing=_standing(known))

    async def GetNextMistake(
        self, request: api.GetNextMistakeRequest, call: Call
    ) -> api.GetNextMistakeResponse:
        skipped = _skipped(request.skip_puzzle_ids)
        asked = data.ReadPuzzlesRequest(next_mistake=True, skip_puzzle_ids=skipped)
        known = await self._known(call, asked)
        # A failed puzzle that only a later release has is passed over.
        while (puzzle_id := known.entry.puzzle_id) and not _is_playable(puzzle_id, known):
            asked.skip_puzzle_ids.append(puzzle_id)
            known = await self._known(call, asked)
        puzzle = _message(puzzle_id, known, request.language) if puzzle_id else None
        return api.GetNextMistakeResponse(puzzle=puzzle, standing=known.standing)

    async def GetDailyPuzzle(
        self, request: api.GetDailyPuzzleRequest, call: Call
    ) -> api.GetDailyPuzzleResponse:
        known, today = await self._known(call, data.ReadPuzzlesRequest()), datetime.now(UTC).date()
        return api.GetDailyPuzzleResponse(
            puzzle=messages.puzzle_message(daily(today), known, request.language),
            standing=_standing(known),
            date=today.isoformat(),
        )

    async def GetPuzzle(self, request: api.GetPuzzleRequest, call: Call) -> api.GetPuzzleResponse:
        known = await self._known_with(request.puzzle_id, call)
        puzzle = _message(request.puzzle_id, known, request.language)
        return api.GetPuzzleResponse(puzzle=puzzle, standing=_standing(known))

    async def AttemptPuzzle(
        self, request: api.AttemptPuzzleRequest, call: Call
    ) -> api.AttemptPuzzleResponse:
        request_id = request_id_or_new(request.request_id)
        if puzzle := every_puzzle().get(request.puzzle_id):
            await self._fair_play.check(call.caller.id)
            view, kind = puzzle.view, puzzle.kind
        else:
            mistake = (await self._known_with(request.puzzle_id, call)).entry.mistake
            view, kind = messages.view_of_mistake(mistake), KINDS_BY_NUMBER[mistake.kind]
        move, offered = _legal_move(request.move, view), puzzles().get(request.puzzle_id)

        def judged(_: ShouldStop) -> api.AttemptPuzzleResponse:
            """The search runs to its end, so that a view always gets the same verdict."""
            ranking = offered.ranking() if offered else rank(view, _SEARCH_FOR_A_MISTAKE)
            solution, theme = solve(ranking, kind, move), theme_of(view, ranking.choices)
            message = messages.solution_message(solution, theme, request.language)
            return api.AttemptPuzzleResponse(correct=solution.is_correct, solution=message)

        response = await self._workers.run(judged, call.caller.id, Priority.ADVICE)
        attempt = data.StoreAttemptRequest(
            account_id=call.caller.id,
            puzzle_id=request.puzzle_id,
            request_id=request_id,
            move=str(move),
            correct=response.correct,
            puzzle_rating=offered.rating if offered else 0,
        )
        with _despite_an_outage() if puzzle else nullcontext():
            stored = await self._store.store_attempt(attempt)
            response.standing.CopyFrom(stored.standing)
            if stored.HasField("rating_change"):
                response.rating_change = stored.rating_change
        return response

    async def ListPuzzleThemes(
        self, request: api.ListPuzzleThemesRequest, call: Call
    ) -> api.ListPuzzleThemesResponse:
        themes = (messages.theme_message(theme, request.language) for theme in Theme)
        causes = (messages.cause_message(cause, request.language) for cause in LossCause)
        return api.ListPuzzleThemesResponse(
            themes=[each for each in themes if each.puzzle_count],
            causes=[each for each in causes if each.puzzle_count],
        )

    async def _known(self, call: Call, asked: data.ReadPuzzlesRequest) -> data.ReadPuzzlesResponse:
        await self._fair_play.check(call.caller.id)
        asked.account_id = call.caller.id
        is_of_mistakes = asked.next_mistake or _MISTAKE_ID.fullmatch(asked.puzzle_id)
        with nullcontext() if is_of_mistakes else _despite_an_outage():
            return await self._store.puzzles(asked)
        return data.ReadPuzzlesResponse()

    async def _known_with(self, puzzle_id: str, call: Call) -> data.ReadPuzzlesResponse:
        """Refuses unless the puzzle is a mined one, or a mistake of the caller's."""
        if _is_well_formed(puzzle_id):
            known = await self._known(call, data.ReadPuzzlesRequest(puzzle_id=puzzle_id))
            if _is_playable(puzzle_id, known):
                return known
        raise Refused(Reason.PUZZLE_NOT_FOUND, "There is no such puzzle.")


@contextmanager
def _despite_an_outage() -> Iterator[None]:
    """A mined puzzle goes on unrated while the players service is away."""
    try:
        yield
    except Refused as refusal:
        if refusal.reason is not Reason.ARCHIVE_UNAVAILABLE:
            raise


def _is_well_formed(puzzle_id: str) -> bool:
    return puzzle_id in every_puzzle() or bool(_MISTAKE_ID.fullmatch(puzzle_id))


def _is_playable(puzzle_id: str, known: data.ReadPuzzlesResponse) -> bool:
    return puzzle_id in every_puzzle() or known.entry.HasField("mistake")


def _message(puzzle_id: str, known: data.ReadPuzzlesResponse, language: str) -> api.Puzzle:
    if puzzle := every_puzzle().get(puzzle_id):
        return messages.puzzle_message(puzzle, known, language)
    return messages.mistake_message(known.entry, language)


def _standing(known: data.ReadPuzzlesResponse) -> api.PuzzleStanding | None:
    return known.standing if known.HasField("standing") else None


def _skipped(given: Sequence[str]) -> list[str]:
    if len(given) > _MOST_SKIPPED:
        raise Refused(Reason.MALFORMED_REQUEST, f"At most {_MOST_SKIPPED} puzzles may be skipped.")
    return list(filter(_is_well_formed, given))


def _filter(request: api.GetNextPuzzleRequest) -> Filter:
    return Filter(
        chosen("kind", request.kind, KINDS),
        variant_named(request.variant),
        chosen("difficulty", request.difficulty, messages.DIFFICULTIES),
        chosen("theme", request.theme_id, {theme: theme.value for theme in Theme}),
        chosen("cause", request.cause_id, {cause: cause.value for cause in LossCause}),
    )


def _legal_move(message: game_pb2.Move, view: View) -> Move:
    assert view.seat is not None
    move = move_of(message, view.seat)
    try:
        check_legal(view, move)
    except IllegalMove as error:
        raise Refused(Reason[error.offence.name], str(error)) from None
    return move
