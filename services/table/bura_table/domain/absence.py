"""Whom a table waits for in vain, and when their opponents may claim the match. Pure."""

from typing import NamedTuple

from bura_rules.match import Stop, StopReason
from bura_rules.variants import side_of
from bura_serving.refusals import Reason, Refused
from bura_table.domain.decisions import Steps
from bura_table.domain.events import Claim, Stopped
from bura_table.domain.state import TableState


class Attendance(NamedTuple):
    connected: int = 0
    """The seats with a stream open on any replica, as a bit mask."""
    seen_at: tuple[int, ...] = ()
    """By seat, on the shard's clock. Empty at a table that allows no claims."""
    warned_at: tuple[int, ...] = ()
    """By seat: when it first opened a stream or made a call during its latest warning."""
    claim_after_ms: int = 0
    warn_after_ms: int = 0

    def seats_to_alert(self, state: TableState) -> int:
        """The seats that the table waits for and that have no stream open, as a bit mask."""
        awaited = state.people_to_act if state.match.hand else state.untaken_seats
        return sum([1 << seat for seat in awaited]) & ~self.connected

    def allows_claims(self, state: TableState) -> bool:
        return bool(self.seen_at) and state.setup.may_allow_claims

    def warning_at(self, state: TableState) -> int:
        """When this turn will have been silent for too long."""
        return state.turn_began_at + self.warn_after_ms

    def claimable_at(self, state: TableState, now: int) -> int | None:
        """None unless all whose turn it is have gone, or their warning has begun."""
        if not self.allows_claims(state) or not (late := state.people_to_act):
            return None
        waits_began = []
        if self.have_gone(late):
            waits_began.append(max(state.turn_began_at, *(self.seen_at[seat] for seat in late)))
        if now >= (warning_at := self.warning_at(state)):
            waits_began.append(max(warning_at, *(self.warned_at[seat] for seat in late)))
        return min(waits_began) + self.claim_after_ms if waits_began else None

    def have_gone(self, seats: list[int]) -> bool:
        return not any(self.connected >> seat & 1 for seat in seats)


def claim_win(state: TableState, now: int, seat: int, attendance: Attendance) -> Steps:
    stop = state.match.stop
    if stop and stop.reason is StopReason.ABANDONED and state.match.winner == side_of(seat):
        return []
    if state.match.is_over:
        raise Refused(Reason.MATCH_OVER, "The match is over.")
    if not attendance.allows_claims(state):
        raise Refused(Reason.CANNOT_CLAIM, "This table does not allow claims.")
    at, late = attendance.claimable_at(state, now), state.people_to_act
    if at is None or side_of(late[0]) == side_of(seat):
        raise Refused(Reason.CANNOT_CLAIM, "No opponent has gone, or been long over their move.")
    if now < at:
        raise Refused(Reason.CANNOT_CLAIM, "They still have time to move.", (at - now) / 1000)
    ground = Claim.GONE if attendance.have_gone(late) else Claim.SILENT
    return [state.then(Stopped(Stop(StopReason.ABANDONED, late[0]), ground), now)]
