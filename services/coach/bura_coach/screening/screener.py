"""Takes matches from the players service one at a time, and gives back what they show."""

import asyncio
import time
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from typing import TypeVar

import structlog

from bura.internal.v1 import screening_pb2 as api
from bura.internal.v1 import screening_pb2_grpc
from bura_coach.engine.screening.observations import observe, turns_to_screen
from bura_coach.questions import Questions
from bura_coach.screening.evidence import evidence_of, flagged
from bura_coach.workers.fair_queue import Priority
from bura_coach.workers.pool import Workers
from bura_rules.errors import RulesError
from bura_rules.replay import replay_json
from bura_serving.auth.peers import Peer
from bura_serving.refusals import Refused, players_unavailable
from bura_serving.runtime.cpu import thread_cpu

log = structlog.get_logger()

T = TypeVar("T")

_POLL_SECONDS, _BUSY_SECONDS, _TIMEOUT_SECONDS = 2, 0.1, 10
_OVERHEAD_SECONDS = 0.001
"""A step's CPU on the event loop, which its own thread does not see."""
_ASKED = "The coach was asked about this position during the match."


class Screener:
    def __init__(self, players: Peer, workers: Workers, questions: Questions, cores: float) -> None:
        self._players = players
        self._stub = screening_pb2_grpc.ScreeningServiceStub(players.channel)
        self._workers = workers
        self._questions = questions
        self._cores = cores

    async def keep_screening(self) -> None:
        while True:
            await asyncio.sleep(_POLL_SECONDS)
            with suppress(Refused):
                while self._workers.percent_compiled is None and await self._screen_next():
                    pass

    async def _screen_next(self) -> bool:
        call = partial(self._players.call, timeout=_TIMEOUT_SECONDS, away=players_unavailable)
        match = await call(self._stub.LeaseMatch, api.LeaseMatchRequest())
        if not match.table_id:
            return False
        request = api.StoreEvidenceRequest(table_id=match.table_id)
        try:
            request.seats.extend(await self._screen(match))
        except RulesError:
            log.warning("a match could not be screened", table_id=match.table_id)
        await call(self._stub.StoreEvidence, request)
        return True

    async def _screen(self, match: api.LeaseMatchResponse) -> list[api.SeatScreening]:
        replayed = await self._step(partial(replay_json, match.record_json))
        turns = await self._step(lambda: list(turns_to_screen(replayed.record)))
        seen = list(filter(None, [await self._step(partial(observe, *each)) for each in turns]))

        def sum_up() -> list[api.SeatScreening]:
            seats = [
                api.SeatScreening(evidence=evidence_of(replayed, seat, seen, match.table_id))
                for seat in range(replayed.record.rules.variant.seats)
            ]
            for turn, _ in turns:
                if digest := self._questions.digest_of(turn.view):
                    decision = flagged(turn, match.table_id, _ASKED)
                    seats[turn.move.seat].positions[digest].CopyFrom(decision)
            return seats

        return await self._step(sum_up)

    async def _step(self, work: Callable[[], T]) -> T:
        """Only on a worker that nobody wants, and with a rest that keeps it within its share."""

        def timed(_: object) -> tuple[T, float]:
            began = thread_cpu()
            return work(), thread_cpu() - began

        while self._workers.waiting or not self._workers.idle:  # noqa: ASYNC110
            await asyncio.sleep(_BUSY_SECONDS)
        began = time.monotonic()
        result, cpu_seconds = await self._workers.run(timed, "screening", Priority.SCREENING)
        due = began + (cpu_seconds + _OVERHEAD_SECONDS) / self._cores
        await asyncio.sleep(due - time.monotonic())
        return result
