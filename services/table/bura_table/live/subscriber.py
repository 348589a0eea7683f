"""One stream's bounded send queue."""

import asyncio
from collections import deque
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from bura_serving.refusals import Reason, Refused

MAX_UNSENT = 128


class Outcome(NamedTuple):
    response: bytes
    """A serialized bura.v1.PlayResponse that accepts or refuses a move."""


Item = bytes | Outcome
"""The bytes are a serialized bura.v1.Update."""


class Subscriber:
    """Adding never blocks. A slow consumer is disconnected instead, and resumes."""

    def __init__(self, seat: int | None, chat_after: int = 0, stays_for_chat: bool = False) -> None:
        self.seat = seat
        """None for a spectator."""
        self.chat_after = chat_after
        self.stays_for_chat = stays_for_chat
        self.is_spare = False
        """Whether its seat has enough newer streams, so that this one only watches."""
        self.is_outcome_pending = False
        self.is_closed = False
        """Whether its stream has ended. A move that arrives after that is not made."""
        self._unsent: deque[Item] = deque()
        self._replay: Iterator[bytes] | None = None
        self._capacity = MAX_UNSENT
        self._waiter: asyncio.Future[None] | None = None
        self._aborted_by: Refused | None = None
        self._is_finished = False

    def replay_first(self, updates: Iterator[bytes]) -> None:
        """Each is made only when the stream is ready to send it."""
        self._replay = updates

    def start_with(self, backlog: Iterable[Item]) -> None:
        self._unsent.extend(backlog)
        self._capacity += len(self._unsent)

    def add(self, item: Item) -> None:
        if len(self._unsent) >= self._capacity:
            sentence = "You fell too far behind. Resume from your last position."
            self.abort(Refused(Reason.READER_TOO_SLOW, sentence, retry_after=0.1))
        elif not self._aborted_by:
            self._unsent.append(item)
            self._wake()

    def expect_outcome(self) -> None:
        """Keeps the stream open for the answer to a move, though that move may end the match."""
        self.is_outcome_pending = True

    def add_outcome(self, response: bytes) -> None:
        self.is_outcome_pending = False
        self.add(Outcome(response))

    def finish(self, finished: bool = True) -> None:
        """Ends the stream once its queue is empty. False cancels that, as after a rollback."""
        self._is_finished = finished
        self._wake()

    def abort(self, refusal: Refused) -> None:
        self._aborted_by = self._aborted_by or refusal
        self._replay = None
        self._unsent.clear()
        self._wake()

    async def next(self) -> Item | None:
        """None once there is no more to send. Raises `Refused` if the stream was aborted."""
        if self._replay:
            if update := next(self._replay, None):
                return update
            self._replay = None
        while not self._unsent:
            if self._aborted_by:
                raise self._aborted_by.copy()
            if self._is_finished and not self.is_outcome_pending:
                return None
            self._capacity = MAX_UNSENT
            self._waiter = asyncio.get_running_loop().create_future()
            await self._waiter
        return self._unsent.popleft()

    def take_outcome(self) -> bytes:
        """Its response, if one is next. It can then share a message with the update before it."""
        if self._unsent and isinstance(outcome := self._unsent[0], Outcome):
            self._unsent.popleft()
            return outcome.response
        return b""

    def _wake(self) -> None:
        if self._waiter and not self._waiter.done():
            self._waiter.set_result(None)
