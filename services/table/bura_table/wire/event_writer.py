"""Game events as one seat sees them, serialized."""

from bura.v1 import table_pb2
from bura_rules.view import HandView, Viewer
from bura_table.domain.events import Dealt, Moved, SeatTaken
from bura_table.domain.state import TableState
from bura_wire.splicing import nesting
from bura_wire.view_writer import ViewWriter

_as_update = nesting(table_pb2.Update, "event")
_as_view = nesting(table_pb2.Event, "view")
_as_move_made = nesting(table_pb2.Event, "move_made")


class EventWriter:
    def __init__(self, seat: int | None) -> None:
        self._viewer = Viewer(seat)
        self._writer = ViewWriter()

    def update(self, state: TableState, table_fields: bytes) -> bytes:
        """A bura.v1.Update with the event that led to `state`.

        `table_fields` comes from `position_and_clocks`, and is the same for every seat.
        """
        view = self._viewer.view_of(state.match)
        seen = _as_view(self._writer.view(view) + table_fields)
        return _as_update(seen + self._event_details(state, view.hand))

    def _event_details(self, state: TableState, hand: HandView | None) -> bytes:
        event = state.event
        if isinstance(event, Moved) and hand:
            return _as_move_made(self._writer.last_move(hand, event.origin))
        message = table_pb2.Event()
        if isinstance(event, Dealt) and state.match.hand:
            message.hand_dealt.leader = state.match.hand.deal.leader
        elif isinstance(event, SeatTaken):
            message.seat_taken.seat = event.seat
        else:
            message.match_stopped.SetInParent()
        return message.SerializeToString()
