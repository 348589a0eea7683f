"""Fans a table's updates out to the streams that are open on it, on this replica."""

import time
from collections.abc import Callable, Iterable, Iterator

from bura.v1 import table_pb2
from bura_serving.refusals import Reason, Refused
from bura_serving.runtime.cpu import unbilled
from bura_table.domain.absence import Attendance
from bura_table.domain.chat import MAX_SEATS, Chat
from bura_table.domain.events import Returned
from bura_table.domain.state import SeatState, TableState
from bura_table.live.subscriber import Subscriber
from bura_table.wire.event_writer import EventWriter
from bura_table.wire.messages import (
    chat_message,
    position_and_clocks,
    presence_message,
    snapshot_message,
)

MAX_SPECTATORS = 500
_STREAMS_OF_A_SEAT = 2
"""Its newest, which never wait for its owner's budget. Each more adds to every move's cost."""

_HEARTBEAT = table_pb2.Update(heartbeat=table_pb2.Heartbeat()).SerializeToString()
_SPECTATING = 1 << 4

_PresenceParts = tuple[int, Chat, tuple[SeatState, ...], int | None]
"""Who is connected, the chat, the seats, and when a claim can be made."""


class Audience:
    def __init__(self) -> None:
        self.subscribers: list[Subscriber] = []
        self.last_broadcast_at = time.monotonic()
        self.attendance = Attendance()
        self.chat = Chat()
        self._writers: dict[int | None, EventWriter] = {}
        self._last_presence: _PresenceParts | None = None

    def local_seats(self, joining: Subscriber | None = None) -> int:
        """The seats with a stream on this replica, as a bit mask. The fifth bit is spectators."""
        seats = {each.seat for each in [*self.subscribers, joining] if each}
        return sum([_SPECTATING if seat is None else 1 << seat for seat in seats])

    def presence(self, state: TableState, viewer: int | None, now: int) -> table_pb2.Presence:
        return presence_message(state, self.attendance, self.chat, viewer, now)

    def admit(
        self,
        subscriber: Subscriber,
        state: TableState,
        missed: Iterable[TableState] | None,
        reset: bool,
        now: int,
    ) -> None:
        """Starts the stream with the events `missed`, which end at `state`, or else a snapshot."""
        spectators = sum(each.seat is None for each in self.subscribers)
        if subscriber.seat is None and spectators >= MAX_SPECTATORS:
            raise Refused(
                Reason.TOO_MANY_SPECTATORS, "This table has all the spectators it can take.", 10
            )
        self._writers.setdefault(subscriber.seat, EventWriter(subscriber.seat))
        backlog = []
        if missed is None:
            backlog.append(_snapshot(state, subscriber.seat, now, reset))
        else:
            subscriber.replay_first(_replayed(missed, subscriber.seat, state, now))
        backlog += self._unsent_chat(subscriber)
        backlog.append(self._presence_update(state, subscriber.seat, now))
        subscriber.start_with(backlog)
        _finish_if_over(subscriber, state)
        self.subscribers.append(subscriber)
        self._mark_spares(subscriber.seat)

    def dismiss(self, subscriber: Subscriber) -> None:
        self.subscribers.remove(subscriber)
        self._mark_spares(subscriber.seat)
        if not self.subscribers:  # The table may stay in memory for minutes more.
            self._writers.clear()

    def broadcast_events(self, steps: list[TableState], now: int) -> None:
        """Serializing here, and not as each is sent, lets gRPC batch a loop turn's writes."""
        for state in steps if self.subscribers else ():
            if not isinstance(state.event, Returned):
                self._broadcast_event(state, now if state is steps[-1] else state.at)
        if steps and steps[-1].match.is_over:
            for subscriber in self.subscribers:
                _finish_if_over(subscriber, steps[-1])

    def broadcast_reset(self, state: TableState, now: int) -> None:
        for subscriber in self.subscribers:
            subscriber.add(_snapshot(state, subscriber.seat, now, reset=True))
            _finish_if_over(subscriber, state)

    def broadcast_presence(self, state: TableState, now: int) -> None:
        attendance, seats = self.attendance, state.seats if state.match.hand else ()
        presence = attendance.connected, self.chat, seats, attendance.claimable_at(state, now)
        before, self._last_presence = self._last_presence, presence
        if presence == before:
            return

        def update_for(seat: int | None) -> bytes | None:
            # A message after another seat's mute would reveal that mute.
            if before and _presence_seen_by(seat, *before) == _presence_seen_by(seat, *presence):
                return None
            return self._presence_update(state, seat, now)

        self._fan_out(update_for)

    def broadcast_chat(self, chat: Chat) -> None:
        self.chat = chat
        for subscriber in self.subscribers:
            for update in self._unsent_chat(subscriber):
                subscriber.add(update)

    def broadcast_heartbeat(self) -> None:
        self.last_broadcast_at = time.monotonic()
        for subscriber in self.subscribers:
            subscriber.add(_HEARTBEAT)

    def finish_streams(self) -> None:
        """Ends the streams that stayed for the chat."""
        for subscriber in self.subscribers:
            subscriber.finish()

    def abort_streams(self, refusal: Refused) -> None:
        for subscriber in self.subscribers:
            subscriber.abort(refusal)

    def _unsent_chat(self, subscriber: Subscriber) -> list[bytes]:
        if subscriber.seat is None:
            return []
        after, messages = subscriber.chat_after, self.chat.messages
        subscriber.chat_after = messages[-1].number if messages else 0
        return [
            table_pb2.Update(chat=chat_message(message)).SerializeToString()
            for message in messages
            if message.number > after and not self.chat.has_muted(subscriber.seat, message.seat)
        ]

    def _presence_update(self, state: TableState, seat: int | None, now: int) -> bytes:
        return table_pb2.Update(presence=self.presence(state, seat, now)).SerializeToString()

    def _broadcast_event(self, state: TableState, at: int) -> None:
        self.last_broadcast_at = time.monotonic()
        table_fields = position_and_clocks(state, at)
        self._fan_out(lambda seat: self._writers[seat].update(state, table_fields))

    def _fan_out(self, update_for: Callable[[int | None], bytes | None]) -> None:
        """Each viewer's update is made once, and whoever caused it pays for nobody's streams."""
        updates = {seat: update_for(seat) for seat in {each.seat for each in self.subscribers}}
        with unbilled():
            for subscriber in self.subscribers:
                if update := updates[subscriber.seat]:
                    subscriber.add(update)

    def _mark_spares(self, seat: int | None) -> None:
        if seat is not None:
            newest_first = [each for each in reversed(self.subscribers) if each.seat == seat]
            for newer, subscriber in enumerate(newest_first):
                subscriber.is_spare = newer >= _STREAMS_OF_A_SEAT


def _snapshot(state: TableState, seat: int | None, now: int, reset: bool) -> bytes:
    return table_pb2.Update(snapshot=snapshot_message(state, seat, now, reset)).SerializeToString()


def _replayed(
    states: Iterable[TableState], seat: int | None, latest: TableState, now: int
) -> Iterator[bytes]:
    writer = EventWriter(seat)
    for state in states:
        if not isinstance(state.event, Returned):
            at = now if state.length == latest.length else state.at
            yield writer.update(state, position_and_clocks(state, at))


def _finish_if_over(subscriber: Subscriber, state: TableState) -> None:
    subscriber.finish(state.match.is_over and not subscriber.stays_for_chat)


def _presence_seen_by(
    seat: int | None, connected: int, chat: Chat, seats: tuple[SeatState, ...], claim_at: int | None
) -> object:
    muted = [(chat.has_muted(seat, n), chat.has_blocked(seat, n)) for n in range(MAX_SEATS)]
    misses = {number: each.misses for number, each in enumerate(seats) if each.misses}
    return connected, misses, muted, claim_at
