"""The streams that are open on one table, on this replica."""

import time

from bura.v1 import table_pb2
from bura_serving.refusals import Refused
from bura_table.events import Returned
from bura_table.messages import presence_message, snapshot_message
from bura_table.state import Position, TableState
from bura_table.subscriber import Item, Subscriber

_HEARTBEAT = table_pb2.Update(heartbeat=table_pb2.Heartbeat())


class Audience:
    def __init__(self) -> None:
        self.subscribers: list[Subscriber] = []
        self.last_told = time.monotonic()
        self._presence_told: tuple[int, list[bool]] | None = None

    @property
    def seats(self) -> int:
        """As a bit mask."""
        return sum({1 << subscriber.seat for subscriber in self.subscribers})

    def admit(
        self,
        subscriber: Subscriber,
        resume_from: Position | None,
        history: list[TableState],
        connected: int,
        now: int,
    ) -> None:
        """`history` ends with the present, and reaches back to `resume_from` if that is in it."""
        state, positions = history[-1], [each.position for each in history]
        backlog: list[Item]
        if resume_from in positions:
            missed = history[positions.index(resume_from) + 1 :]
            backlog = [each for each in missed if not isinstance(each.event, Returned)]
        else:
            snapshot = snapshot_message(state, subscriber.seat, now, reset=resume_from is not None)
            backlog = [table_pb2.Update(snapshot=snapshot)]
        backlog.append(table_pb2.Update(presence=presence_message(state, connected)))
        subscriber.start_with(backlog)
        subscriber.finish(state.match.is_over)
        self.subscribers.append(subscriber)

    def tell_steps(self, steps: list[TableState]) -> None:
        for state in steps:
            if not isinstance(state.event, Returned):
                self._tell(state)
        if steps and steps[-1].match.is_over:
            for subscriber in self.subscribers:
                subscriber.finish()

    def tell_reset(self, state: TableState, now: int) -> None:
        for subscriber in self.subscribers:
            snapshot = snapshot_message(state, subscriber.seat, now, reset=True)
            subscriber.add(table_pb2.Update(snapshot=snapshot))
            subscriber.finish(state.match.is_over)

    def tell_presence(self, state: TableState, connected: int) -> None:
        presence = connected, [seat.has_stand_in for seat in state.seats]
        if presence != self._presence_told:
            self._presence_told = presence
            if self.subscribers:
                self._tell(table_pb2.Update(presence=presence_message(state, connected)))

    def tell_heartbeat(self) -> None:
        self._tell(_HEARTBEAT)

    def cut(self, refusal: Refused) -> None:
        for subscriber in self.subscribers:
            subscriber.cut(refusal)

    def _tell(self, item: Item) -> None:
        self.last_told = time.monotonic()
        for subscriber in self.subscribers:
            subscriber.add(item)
