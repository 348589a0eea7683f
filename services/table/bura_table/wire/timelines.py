"""A log as a timeline: for the archive, and for an operator."""

from collections.abc import Iterator
from itertools import accumulate

from bura.internal.v1 import archiving_pb2
from bura.v1 import admin_pb2, table_pb2
from bura_rules.record import Origin
from bura_rules.view import Viewer
from bura_table.domain.events import Dealt, Event, Moved, Opened, Returned, SeatTaken, Stopped
from bura_table.domain.state import TableState, event_in
from bura_wire.cards import seen_play_to_proto

_KINDS: dict[type[Event], str] = {
    Opened: "TIMELINE_EVENT_KIND_OPENED",
    SeatTaken: "TIMELINE_EVENT_KIND_SEAT_TAKEN",
    Dealt: "TIMELINE_EVENT_KIND_DEALT",
    Moved: "TIMELINE_EVENT_KIND_MOVED",
    Stopped: "TIMELINE_EVENT_KIND_STOPPED",
    Returned: "TIMELINE_EVENT_KIND_RETURNED",
}
_ORIGINS = {origin: table_pb2.MoveOrigin.Value(f"MOVE_ORIGIN_{origin.name}") for origin in Origin}
_MAX_ELAPSED_MS = 2**32 - 1


def archived_events(
    entries: list[bytes], times: list[int]
) -> Iterator[archiving_pb2.TimelineEvent]:
    for entry, before, at in zip(entries[1:], times, times[1:], strict=False):
        event, _ = event_in(entry)
        yield archiving_pb2.TimelineEvent(
            elapsed_ms=min(at - before, _MAX_ELAPSED_MS),
            kind=archiving_pb2.TimelineEventKind.Value(_KINDS[type(event)]),
            seat=_seat_of(event),
            origin=_origin_of(event),
        )


def times_in(timeline: archiving_pb2.Timeline) -> list[int]:
    elapsed = [event.elapsed_ms for event in timeline.events]
    return list(accumulate(elapsed, initial=timeline.opened_at.ToMilliseconds()))


def operators_events(
    latest: TableState, entries: list[bytes], times: list[int]
) -> Iterator[admin_pb2.TimelineEvent]:
    """Until the match is over, they show what a spectator saw."""
    spectator, hand_number = Viewer(None), 0
    hides_throws = latest.setup.rules.hides_throws and not latest.match.is_over
    for entry, at in zip(entries, times, strict=True):
        event, _ = event_in(entry)
        if isinstance(event, Dealt):
            hand_number = (hand_number or latest.setup.hands_before) + 1
        message = admin_pb2.TimelineEvent(
            kind=admin_pb2.TimelineEventKind.Value(_KINDS[type(event)]),
            hand_number=hand_number,
            seat=_seat_of(event),
            origin=_origin_of(event),
        )
        message.at.FromMilliseconds(at)
        if isinstance(event, Moved):
            message.move.CopyFrom(seen_play_to_proto(spectator.seen_play(event.move, hides_throws)))
        yield message


def _origin_of(event: Event) -> table_pb2.MoveOrigin.ValueType:
    return _ORIGINS[event.origin] if isinstance(event, Moved) else table_pb2.MOVE_ORIGIN_UNSPECIFIED


def _seat_of(event: Event) -> int | None:
    match event:
        case Moved(move):
            return move.seat
        case SeatTaken(seat) | Returned(seat):
            return seat
        case Stopped(stop):
            return stop.seat
    return None
