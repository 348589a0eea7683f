"""A computer seat's move: the coach's if it answers in time, and otherwise a simple one."""

import time

import grpc
import structlog

from bura.internal.v1 import computer_pb2, computer_pb2_grpc
from bura_rules.errors import Malformed
from bura_rules.moves import Move
from bura_rules.plain_moves import simple_move
from bura_rules.record import Origin
from bura_rules.view import view_of
from bura_serving.auth.peers import Peer
from bura_table.domain.state import TableState
from bura_wire.cards import move_from_proto
from bura_wire.terms import level_to_proto
from bura_wire.views import view_to_proto

log = structlog.get_logger()

_MIN_TIMEOUT_SECONDS = 0.75
_WARNING_SECONDS = 60


class Computer:
    def __init__(self, coach: Peer) -> None:
        self._coach = coach
        self._stub = computer_pb2_grpc.ComputerServiceStub(coach.channel)
        self._warn_at = 0.0

    async def choose(
        self, state: TableState, seat: int, due_in_seconds: float
    ) -> tuple[Move, Origin]:
        view = view_of(state.match, seat)
        assert view.hand is not None
        request = computer_pb2.ChooseMoveRequest(
            view=view_to_proto(view),
            level=level_to_proto(state.setup.computer_level),
            account_id=payer_for(state, seat),
        )
        try:
            answer = await self._stub.ChooseMove(
                request,
                metadata=self._coach.metadata,
                timeout=max(due_in_seconds, _MIN_TIMEOUT_SECONDS),
            )
            move = move_from_proto(answer.move, seat)
            cause = "" if move in view.hand.legal_moves else "an illegal move"
        except grpc.aio.AioRpcError as error:
            cause = error.code().name
        except Malformed:
            cause = "a malformed move"
        if not cause:
            return move, Origin.COMPUTER
        if time.monotonic() >= self._warn_at:
            self._warn_at = time.monotonic() + _WARNING_SECONDS
            log.warning("computer seats are moving without the coach", cause=cause)
        return simple_move(view.hand), Origin.FALLBACK


def payer_for(state: TableState, seat: int) -> str:
    """The account of the computer's partner, or else of the person who plays before it.

    It is always someone who is still playing, so nobody can spend the budget of a player who has
    left. Where people oppose each other, one who is over budget weakens only their own side.
    """
    count = len(state.seats)
    others = [(seat + step) % count for step in (2, -1, 1)]
    return state.setup.players[next(filter(state.is_played_by_person, others), seat)].account_id
