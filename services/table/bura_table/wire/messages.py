"""A table's state as API messages. Whatever has to do with cards goes through `view_of`."""

from datetime import datetime

from bura.v1 import game_pb2, standings_pb2, table_pb2
from bura_rules.match import StopReason
from bura_rules.view import view_of
from bura_table.domain.absence import Attendance
from bura_table.domain.chat import Chat, ChatMessage
from bura_table.domain.events import Claim, Removal, Stopped
from bura_table.domain.setup import Setup
from bura_table.domain.state import MISSES_ALLOWED, LogPosition, TableState
from bura_wire.practice import practice_to_proto
from bura_wire.terms import level_to_proto, rules_to_proto, tournament_to_proto
from bura_wire.times import time_to_proto
from bura_wire.views import match_result_to_proto, view_to_proto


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
        practice=setup.practice and practice_to_proto(setup.practice),
        tournament=setup.tournament and tournament_to_proto(setup.tournament),
    )


def position_message(position: LogPosition) -> game_pb2.Position:
    return game_pb2.Position(version=position.version, tag=position.tag)


def result_message(state: TableState) -> game_pb2.MatchResult | None:
    if not state.match.is_over:
        return None
    result = match_result_to_proto(view_of(state.match, None))
    result.MergeFrom(_causes_of_stop(state))
    return result


def _causes_of_stop(state: TableState) -> game_pb2.MatchResult:
    """The fields of a result that the rules know nothing of."""
    match state.event:
        case Stopped(stop) if stop.reason is StopReason.ABORTED:
            return game_pb2.MatchResult(
                absent_seats=state.untaken_seats, aborted_by=state.aborted_by
            )
        case Stopped(_, Claim() as claim):
            return game_pb2.MatchResult(claim=game_pb2.Claim.ValueType(claim))
        case Stopped(_, Removal() as removal):
            return game_pb2.MatchResult(removal=game_pb2.Removal.ValueType(removal))
    return game_pb2.MatchResult()


def finished_at(final: TableState) -> float:
    lasted = (final.at - final.setup.opened_at) / 1000
    return datetime.fromisoformat(final.setup.opened_on).timestamp() + lasted


def finished_match(final: TableState) -> standings_pb2.FinishedMatch:
    return standings_pb2.FinishedMatch(
        table=table_message(final.setup),
        result=result_message(final),
        score=final.match.score,
        finished_at=time_to_proto(finished_at(final)),
    )


def unknown_table_cancelled(table_id: str) -> standings_pb2.FinishedMatch:
    """The result of a table of which nothing can be read. It frees the seats."""
    match = standings_pb2.FinishedMatch()
    match.table.id, match.result.end = table_id, game_pb2.MATCH_END_CANCELLED
    match.finished_at.GetCurrentTime()
    return match


def snapshot_message(
    state: TableState, seat: int | None, now: int, reset: bool = False
) -> table_pb2.Snapshot:
    view = view_to_proto(view_of(state.match, seat))
    view.MergeFromString(position_and_clocks(state, now))
    return table_pb2.Snapshot(table=table_message(state.setup), view=view, reset=reset)


def chat_message(message: ChatMessage) -> table_pb2.ChatMessage:
    return table_pb2.ChatMessage(**message._asdict())


def presence_message(
    state: TableState, attendance: Attendance, chat: Chat, viewer: int | None, now: int
) -> table_pb2.Presence:
    connected = attendance.connected
    presence = table_pb2.Presence(
        misses_allowed=MISSES_ALLOWED if state.setup.clock else 0,
        seats=[
            table_pb2.SeatPresence(
                connected=bool(connected >> number & 1) or not state.setup.is_person(number),
                stand_in=seat.has_stand_in,
                muted=chat.has_muted(viewer, number),
                blocked=chat.has_blocked(viewer, number),
                misses=seat.misses if state.match.hand else 0,
            )
            for number, seat in enumerate(state.seats)
        ],
    )
    if (claimable_at := attendance.claimable_at(state, now)) is not None:
        # This replica's clock may be behind the one that began the turn.
        left = min(claimable_at - now, attendance.claim_after_ms)
        for late in state.people_to_act:
            presence.seats[late].claim_in_ms = max(0, left)
    return presence


def position_and_clocks(state: TableState, now: int) -> bytes:
    """A serialized bura.v1.View with only the fields that the rules know nothing of."""
    message = game_pb2.View()
    position, clock = message.position, state.setup.clock
    position.version, position.tag = state.position
    if clock and state.match.to_act:
        turn_left = clock.turn_ms - max(0, now - state.turn_began_at)
        reserves = [seat.reserve_ms for seat in state.seats]
        for seat in state.people_to_act if turn_left < 0 else ():
            reserves[seat] = max(0, reserves[seat] + turn_left)
        time_left = message.time_left
        time_left.turn_ms = max(0, turn_left)
        time_left.reserve_ms.extend(reserves)
    if state.match.stop:
        message.match_result.MergeFrom(_causes_of_stop(state))
    return message.SerializeToString()
