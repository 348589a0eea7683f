"""Sharing a busy event loop between new calls and the streams that are open already.

grpc.aio takes up at most one new call in a turn of the loop, but every stream's next message. Left
alone, a saturated server's turns grow long, and it takes up only a few calls a second: browsers'
moves, returning players and even refusals all wait behind the streams.
"""

import asyncio
from collections import deque

_PACED_A_CALL = 8
"""As a rule, enough turns for gRPC to hand over the next call, if one is waiting."""
_MOST_PACED = 128


class Pacer:
    """While calls keep arriving, it lets the streams' messages through one to a turn, in order."""

    def __init__(self) -> None:
        self._left_to_pace = 0
        self._waiting: deque[asyncio.Future[None]] = deque()

    def note_call(self) -> None:
        self._left_to_pace = min(self._left_to_pace + _PACED_A_CALL, _MOST_PACED)

    async def take_turn(self) -> None:
        if self._left_to_pace:
            loop = asyncio.get_running_loop()
            if not self._waiting:
                loop.call_soon(self._let_through)
            self._waiting.append(turn := loop.create_future())
            await turn

    def _let_through(self) -> None:
        self._left_to_pace -= 1
        for _ in range(1 if self._left_to_pace else len(self._waiting)):
            if not (turn := self._waiting.popleft()).cancelled():
                turn.set_result(None)
        if self._waiting:
            asyncio.get_running_loop().call_soon(self._let_through)
