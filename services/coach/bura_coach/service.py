"""The coach service, put together."""

from bura.internal.v1 import computer_pb2
from bura.v1 import coach_pb2
from bura_coach.cores import usable_cores
from bura_coach.engine.warm_up import warm_up
from bura_coach.fair_play import FairPlay
from bura_coach.servicer import CoachServicer
from bura_coach.settings import CoachPeers, CoachSettings
from bura_coach.trainer.apis import trainer_apis
from bura_coach.workers import Workers
from bura_serving.auth.feed import fetch_from
from bura_serving.auth.tokens import Role
from bura_serving.calls.rpc import Api
from bura_serving.runtime.threads import in_background_thread
from bura_serving.server import Server
from bura_words.words import shipped_words


class CoachService:
    is_ready = True

    def __init__(self, settings: CoachSettings, peers: CoachPeers, server: Server) -> None:
        matchmaker = server.peer(peers.matchmaker_address, "coach")
        server.follow_feed(fetch_from(server.peer(peers.players_address, "coach")))
        count = settings.coach_workers or usable_cores()
        self._workers = Workers(count, count * settings.coach_queue)
        fair_play = FairPlay(matchmaker)
        servicer = CoachServicer(self._workers, fair_play)
        self.apis = [
            Api(coach_pb2.DESCRIPTOR.services_by_name["CoachService"], servicer, Role.PLAYER),
            Api(
                computer_pb2.DESCRIPTOR.services_by_name["ComputerService"], servicer, Role.SERVICE
            ),
            *trainer_apis(peers, server, self._workers, fair_play, servicer.review),
        ]

    async def start(self) -> None:
        await in_background_thread(warm_up)
        await in_background_thread(shipped_words)

    def drain(self) -> None:
        """It has no streams."""

    async def stop(self) -> None:
        self._workers.stop()
