"""Command handlers: each validates a request against a state, and decides its events. Pure."""

from bura_rules.errors import IllegalMove
from bura_rules.match import Stop, StopReason
from bura_rules.moves import Move
from bura_rules.plain_moves import safest_move
from bura_rules.record import Origin
from bura_rules.variants import side_of
from bura_rules.view import view_of
from bura_serving.refusals import Reason, Refused
from bura_table.domain.events import (
    DETAILS_START,
    Dealt,
    Event,
    Moved,
    Removal,
    Returned,
    SeatTaken,
    Stopped,
    encode,
)
from bura_table.domain.state import MISSES_ALLOWED, NO_REQUEST, LogPosition, TableState

Steps = list[TableState]
"""New events, each as the state that it leads to. Empty if there is nothing to append."""


def take_seat(state: TableState, now: int, seat: int, client_seed: bytes) -> Steps:
    if not state.awaits_owner(seat):
        return []
    if state.seats[seat].client_seed is None:
        return _with_any_deal(state, SeatTaken(seat, client_seed), now)
    return reclaim_seat(state, now, seat)


def reclaim_seat(state: TableState, now: int, seat: int) -> Steps:
    if state.seats[seat].has_stand_in and not state.match.is_over:
        return [state.then(Returned(seat), now)]
    return []


def make_move(
    state: TableState, now: int, move: Move, expected: LogPosition, request: bytes
) -> Steps:
    if state.index_of_request(request) is not None:
        return []
    if expected != state.position:
        raise Refused(
            Reason.STALE_POSITION, "The game has moved on since you chose that move. Look again."
        )
    try:
        return _with_any_deal(state, Moved(move, Origin.PLAYER), now, request)
    except IllegalMove as error:
        raise Refused(Reason[error.offence.name], str(error)) from None


def original_outcome(state: TableState, move: Move, request: bytes) -> LogPosition:
    """For a request that is in the log: the position that its move led to."""
    index = state.log_index.index_of_request(request)
    assert index is not None
    mark = state.log_index.mark(index)
    if not mark.is_of(encode(Moved(move, Origin.PLAYER), 0)[DETAILS_START:]):
        raise Refused(Reason.REQUEST_ID_REUSED, "That request id was used for a different move.")
    return LogPosition(mark.version, mark.tag)


def make_server_move(state: TableState, now: int, move: Move, origin: Origin) -> Steps:
    return _with_any_deal(state, Moved(move, origin), now)


def resign(state: TableState, now: int, seat: int) -> Steps:
    stop = Stop(StopReason.RESIGNED, seat) if state.match.hand else Stop(StopReason.ABORTED)
    if state.match.hand or state.match.is_over:
        return stop_match(state, now, stop)
    named = state.then(Returned(seat), now)
    return [named, *stop_match(named, now, stop)]


def remove_player(state: TableState, now: int, seat: int, removal: Removal) -> Steps:
    if state.match.is_over:
        return []
    if not state.match.hand:
        return resign(state, now, seat)
    return [state.then(Stopped(Stop(StopReason.RESIGNED, seat), removal), now)]


def cancel(state: TableState, now: int) -> Steps:
    return [] if state.match.is_over else stop_match(state, now, Stop(StopReason.CANCELLED))


def stop_match(state: TableState, now: int, stop: Stop) -> Steps:
    if state.match.stop == stop:
        return []
    if state.match.is_over:
        raise Refused(Reason.MATCH_OVER, "The match is over.")
    return [state.then(Stopped(stop), now)]


def require_over(state: TableState, now: int) -> Steps:
    if not state.match.is_over:
        raise Refused(Reason.MATCH_NOT_OVER, "The record is ready once the match is over.")
    return []


def run_out_of_time(state: TableState, now: int) -> Steps:
    """For a table whose people are overdue: to take their seats, or to move."""
    if not state.match.hand:
        return [state.then(Stopped(Stop(StopReason.ABORTED)), now)]
    late = state.people_to_act
    seat = late[0]
    if not state.setup.clock:
        return [state.then(Stopped(Stop(StopReason.ABANDONED, seat)), now)]
    staying = [
        member
        for member in range(side_of(seat), len(state.seats), 2)
        if state.is_played_by_person(member)
        and not (member in late and state.seats[member].misses == MISSES_ALLOWED)
    ]
    if not staying:
        return [state.then(Stopped(Stop(StopReason.FORFEITED, seat)), now)]
    hand = view_of(state.match, seat).hand
    assert hand is not None
    return make_server_move(state, now, safest_move(hand), Origin.TIMEOUT)


def deal_if_due(state: TableState, now: int) -> Steps:
    match = state.match
    if match.to_act or match.is_over or state.untaken_seats:
        return []
    if not match.hand and max(now, state.at) < state.setup.earliest_deal_at:
        return []
    clocks = tuple([(seat.reserve_ms, seat.misses) for seat in state.seats])
    crawford_played = match.crawford_played or bool(match.hand and match.hand.is_crawford)
    return [state.then(Dealt(match.score, match.next_leader, clocks, crawford_played), now)]


def _with_any_deal(state: TableState, event: Event, now: int, request: bytes = NO_REQUEST) -> Steps:
    """A deal is stored with the event that calls for it, so no table ever waits between hands."""
    state = state.then(event, now, request)
    return [state, *deal_if_due(state, now)]
