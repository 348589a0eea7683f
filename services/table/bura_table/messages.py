"""A table's state as API messages. Whatever has to do with cards goes through `view_of`."""

from datetime import datetime

from bura.internal.v1 import results_pb2
from bura.v1 import game_pb2, standings_pb2, table_pb2
from bura_rules.view import View, view_of
from bura_table.chat import Chat
from bura_table.events import Dealt, Moved, SeatTaken, Stopped
from bura_table.setup import Setup
from bura_table.state import Position, TableState
from bura_wire.terms import level_to_proto, rules_to_proto
from bura_wire.times import time_to_proto
from bura_wire.views import last_move_to_proto, match_result_to_proto, view_to_proto


def table_message(setup: Setup) -> table_pb2.Table:
    return table_pb2.Table(
        id=setup.table_id,
        rules=rules_to_proto(setup.rules),
        players=[
            table_pb2.Player(**player._asdict(), computer=not player.account_id)
            for player in setup.players
        ],
        clock=game_pb2.Clock(**setup.clock._asdict()) if setup.clock else None,
        computer_pace_ms=setup.computer_pace_ms,
        computer_level=level_to_proto(setup.computer_level),
        secret_hash=setup.secret_hash,
        rated=setup.rated,
        public=setup.public,
    )


def position_message(position: Position) -> game_pb2.Position:
    return game_pb2.Position(version=position.version, tag=position.tag)


def result_message(state: TableState) -> game_pb2.MatchResult | None:
    return match_result_to_proto(view_of(state.match, None)) if state.match.is_over else None


def result_report(state: TableState) -> bytes:
    """What the outbox holds: the same bytes on any replica, at any time."""
    setup = state.setup
    lasted = (state.at - setup.opened_at) / 1000
    match = standings_pb2.FinishedMatch(
        table=table_message(setup),
        result=result_message(state),
        score=state.match.score,
        finished_at=time_to_proto(datetime.fromisoformat(setup.opened_on).timestamp() + lasted),
    )
    return results_pb2.RecordResultRequest(match=match).SerializeToString(deterministic=True)


def snapshot_message(
    state: TableState, seat: int | None, now: int, reset: bool = False
) -> table_pb2.Snapshot:
    view = _view_message(state, view_of(state.match, seat), now)
    return table_pb2.Snapshot(table=table_message(state.setup), view=view, reset=reset)


def event_message(state: TableState, seat: int | None, now: int) -> table_pb2.Event:
    """The game event that led to `state`, as `seat` saw it."""
    view = view_of(state.match, seat)
    message = table_pb2.Event(view=_view_message(state, view, now))
    match state.event:
        case Moved(origin=origin) if view.hand:
            message.move_made.CopyFrom(last_move_to_proto(view.hand, origin))
        case Dealt() if view.hand:
            message.hand_dealt.leader = view.hand.turn
        case SeatTaken(seat=taken):
            message.seat_taken.seat = taken
        case Stopped():
            message.match_stopped.SetInParent()
    return message


def presence_message(
    state: TableState, connected: int, chat: Chat, viewer: int | None
) -> table_pb2.Presence:
    return table_pb2.Presence(
        seats=[
            table_pb2.SeatPresence(
                connected=bool(connected >> number & 1) or not state.setup.is_person(number),
                stand_in=seat.has_stand_in,
                muted=chat.has_muted(viewer, number),
            )
            for number, seat in enumerate(state.seats)
        ]
    )


def _view_message(state: TableState, view: View, now: int) -> game_pb2.View:
    message = view_to_proto(view)
    message.position.CopyFrom(position_message(state.position))
    if state.setup.clock and state.match.to_act:
        turn_left = state.setup.clock.turn_ms - max(0, now - state.turn_began_at)
        late = state.people_to_act if turn_left < 0 else ()
        message.time_left.turn_ms = max(0, turn_left)
        message.time_left.reserve_ms.extend(
            max(0, seat.reserve_ms + turn_left) if number in late else seat.reserve_ms
            for number, seat in enumerate(state.seats)
        )
    return message
