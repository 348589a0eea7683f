"""Fair scheduling of a busy event loop between new calls and open streams.

grpc.aio accepts at most one new call per iteration of the loop, but every stream's next message. On
a saturated server the iterations grow long, and the streams starve new calls down to a few a
second: browsers' moves, returning players and even refusals all wait behind them.
"""

import asyncio
from collections import deque

_PACED_PER_CALL = 8
"""As a rule, enough iterations for gRPC to hand over the next call, if one is waiting."""
_MAX_PACED = 128


class Pacer:
    """While calls keep arriving, it releases the streams' messages one per iteration, in order."""

    def __init__(self) -> None:
        self._left_to_pace = 0
        self._waiting: deque[asyncio.Future[None]] = deque()

    def note_call(self) -> None:
        self._left_to_pace = min(self._left_to_pace + _PACED_PER_CALL, _MAX_PACED)

    async def take_turn(self) -> None:
        if self._left_to_pace:
            loop = asyncio.get_running_loop()
            if not self._waiting:
                loop.call_soon(self._release)
            self._waiting.append(turn := loop.create_future())
            await turn

    def _release(self) -> None:
        self._left_to_pace -= 1
        for _ in range(1 if self._left_to_pace else len(self._waiting)):
            if not (turn := self._waiting.popleft()).cancelled():
                turn.set_result(None)
        if self._waiting:
            asyncio.get_running_loop().call_soon(self._release)
