"""Whom a table waits for in vain, and when their opponents may claim the match. Pure."""

from typing import NamedTuple

from bura_rules.match import Stop, StopReason
from bura_rules.variants import side_of
from bura_serving.refusals import Reason, Refused
from bura_table.domain.decisions import Steps, stop_match
from bura_table.domain.state import TableState


class Attendance(NamedTuple):
    connected: int = 0
    """The seats with a stream open on any replica, as a bit mask."""
    safe_until: tuple[int, ...] = ()
    """By seat, on the shard's clock: when it was last seen, plus the time that a claim needs.
    Empty at a table that allows no claims."""
    claim_after_ms: int = 0

    def seats_to_alert(self, state: TableState) -> int:
        """The seats that the table waits for and that have no stream open, as a bit mask."""
        awaited = state.people_to_act if state.match.hand else state.untaken_seats
        return sum([1 << seat for seat in awaited]) & ~self.connected

    def claimable_at(self, state: TableState) -> int | None:
        """None unless all whose turn it is have gone."""
        if not self.safe_until or not (late := state.people_to_act):
            return None
        if any(self.connected >> seat & 1 for seat in late):
            return None
        turn_is_long_at = state.turn_began_at + self.claim_after_ms
        return max(turn_is_long_at, *(self.safe_until[seat] for seat in late))


def claim_win(state: TableState, now: int, seat: int, attendance: Attendance) -> Steps:
    stop = state.match.stop
    if stop and stop.reason is StopReason.ABANDONED and state.match.winner == side_of(seat):
        return []
    if state.match.is_over:
        raise Refused(Reason.MATCH_OVER, "The match is over.")
    if not attendance.safe_until:
        raise Refused(Reason.CANNOT_CLAIM, "This table does not allow claims.")
    at = attendance.claimable_at(state)
    if at is None or side_of(gone := state.people_to_act[0]) == side_of(seat):
        raise Refused(Reason.CANNOT_CLAIM, "The table is not waiting for an opponent who has gone.")
    if now < at:
        raise Refused(
            Reason.CANNOT_CLAIM, "They have not been gone long enough.", (at - now) / 1000
        )
    return stop_match(state, now, Stop(StopReason.ABANDONED, gone))
