"""The coach service, put together."""

import structlog

from bura.internal.v1 import computer_pb2
from bura.v1 import coach_pb2
from bura_coach.compiling import compile_apart
from bura_coach.cores import usable_cores
from bura_coach.engine.warm_up import is_compiled, warm_up
from bura_coach.fair_play import FairPlay
from bura_coach.questions import Questions
from bura_coach.screening.screener import Screener
from bura_coach.servicer import CoachServicer
from bura_coach.settings import CoachPeers, CoachSettings
from bura_coach.trainer.apis import trainer_apis
from bura_coach.workers.pool import Workers
from bura_serving.auth.feed import fetch_from
from bura_serving.auth.tokens import Role
from bura_serving.calls.rpc import Api
from bura_serving.runtime.budgets import Budgets
from bura_serving.runtime.tasks import Loop, Tasks
from bura_serving.runtime.threads import in_background_thread
from bura_serving.server import Server
from bura_words.words import shipped_words

log = structlog.get_logger()

_CORES_AN_ACCOUNT = 0.5
_BURST_SECONDS = 20
"""So an account has 10 s of CPU at full speed, which is the review of a long match."""


class CoachService:
    is_ready = True

    def __init__(
        self,
        settings: CoachSettings,
        peers: CoachPeers,
        server: Server,
        starts_at_once: bool = False,
    ) -> None:
        """One that `starts_at_once` compiles its kernel while the rest of its process serves."""
        self._starts_at_once = starts_at_once
        self._tasks = Tasks()
        matchmaker = server.peer(peers.matchmaker_address, "coach")
        tables = server.peer(peers.table_address, "coach")
        players = server.peer(peers.players_address, "coach")
        server.follow_feed(fetch_from(players))
        count = settings.coach_workers or usable_cores()
        # Not the budgets for calls, or under `bura up` a review would hold up its player's lobby.
        budgets = Budgets(_CORES_AN_ACCOUNT, _BURST_SECONDS)
        self._workers = Workers(count, count * settings.coach_queue, budgets)
        fair_play = FairPlay(matchmaker)
        questions = Questions(players, server.tokens)
        self._loops: list[Loop] = [fair_play.keep_following, questions.keep_sending]
        if cores := settings.screening_cores:
            self._loops.append(Screener(players, self._workers, questions, cores).keep_screening)
        servicer = self._servicer = CoachServicer(self._workers, fair_play, questions)
        self.apis = [
            Api(coach_pb2.DESCRIPTOR.services_by_name["CoachService"], servicer, Role.PLAYER),
            Api(
                computer_pb2.DESCRIPTOR.services_by_name["ComputerService"], servicer, Role.SERVICE
            ),
            *trainer_apis(tables, players, self._workers, fair_play),
        ]

    async def start(self) -> None:
        if self._starts_at_once and not is_compiled():
            self._note_progress(0)
            self._tasks.keep_running(self._compile)
        else:
            await in_background_thread(warm_up)
        await in_background_thread(shipped_words)
        for loop in self._loops:
            self._tasks.keep_running(loop)

    def drain(self) -> None:
        """A streamed review ends by itself."""
        self._servicer.advice_streams.drain()

    async def stop(self) -> None:
        await self._tasks.stop()
        self._workers.stop()

    async def _compile(self) -> None:
        await compile_apart(self._note_progress)
        await in_background_thread(warm_up)
        self._note_progress(None)
        log.info("the coach is ready")

    def _note_progress(self, percent: int | None) -> None:
        self._workers.percent_compiled = percent
