"""The trainer's services, put together."""

from bura.v1 import lesson_pb2, progress_pb2, puzzle_pb2, replay_pb2
from bura_coach.engine.reviewing.version import coach_version
from bura_coach.fair_play import FairPlay
from bura_coach.trainer.api.lesson_servicer import LessonServicer
from bura_coach.trainer.api.progress_servicer import ProgressServicer
from bura_coach.trainer.api.puzzle_servicer import PuzzleServicer
from bura_coach.trainer.api.replay_servicer import ReplayServicer
from bura_coach.trainer.api.reviews import Reviews
from bura_coach.trainer.peers import Records, TrainerData
from bura_coach.trainer.puzzles.collection import puzzles
from bura_coach.workers.pool import Workers
from bura_serving.auth.peers import Peer
from bura_serving.auth.tokens import Role
from bura_serving.calls.rpc import Api


def trainer_apis(tables: Peer, players: Peer, workers: Workers, fair_play: FairPlay) -> list[Api]:
    puzzles()  # Read now, and not in the middle of a call.
    coach_version()
    records, store = Records(tables), TrainerData(players)
    reviews = Reviews(workers, store)
    servicers = {
        lesson_pb2: LessonServicer(fair_play),
        puzzle_pb2: PuzzleServicer(workers, fair_play, store),
        replay_pb2: ReplayServicer(workers, fair_play, records, reviews, store),
        progress_pb2: ProgressServicer(fair_play, store, records, reviews),
    }
    return [
        Api(service, servicer, Role.PLAYER, open_methods=frozenset({"GetSharedReplay"}))
        for file, servicer in servicers.items()
        for service in file.DESCRIPTOR.services_by_name.values()
    ]
