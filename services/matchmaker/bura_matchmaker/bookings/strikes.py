"""What aborting the queue's pairings costs a player. Pure."""

from pydantic import BaseModel

from bura.v1 import game_pb2
from bura_matchmaker.bookings.booking import Booking

_FREE_STRIKES = 2
_MOST_DOUBLINGS = 5
_PATIENCE_MS = 20_000
"""A seated player who has waited this long for another may give up at no cost."""
_MOST_EXCUSES = 3
"""A client could repeat a search whose table it did hear of."""


class Strikes(BaseModel, frozen=True):
    """An account's record, until a day has passed with no new strike."""

    count: int = 0
    missed: tuple[str, ...] = ()
    """The requests of the search whose table it last did not come to."""
    excuses: int = 0

    def wait_ms(self, first_wait_ms: int) -> int:
        over = self.count - _FREE_STRIKES
        return first_wait_ms << min(over - 1, _MOST_DOUBLINGS) if over > 0 else 0

    def after_repeating(self, request: str) -> "Strikes":
        """A client that still searches under that request id never heard of its table."""
        if request not in self.missed or self.excuses >= _MOST_EXCUSES:
            return self
        return Strikes(count=max(0, self.count - 1), excuses=self.excuses + 1)


def strikes_after(
    result: game_pb2.MatchResult, booking: Booking, before: dict[str, Strikes], now_ms: int
) -> dict[str, Strikes]:
    """The records that a result changes, by account."""
    if not booking.is_pairing:
        return {}
    if result.HasField("winning_side"):
        return {
            account_id: Strikes(count=record.count - 1, excuses=record.excuses)
            for account_id, record in before.items()
            if record.count
        }
    after = {}
    for seat in _blamed_seats(result, booking, now_ms):
        account_id = booking.players[seat].id
        is_no_show = not result.HasField("aborted_by") or seat != result.aborted_by
        if not (is_no_show and account_id in booking.untold):
            record = before[account_id]
            missed = booking.requests.get(account_id, ()) if is_no_show else ()
            after[account_id] = Strikes(
                count=record.count + 1, missed=tuple(missed), excuses=record.excuses
            )
    return after


def _blamed_seats(result: game_pb2.MatchResult, booking: Booking, now_ms: int) -> list[int]:
    absent = list(result.absent_seats)
    if result.end != game_pb2.MATCH_END_ABORTED:
        return []
    if result.HasField("aborted_by"):
        has_waited = now_ms - booking.booked_ms >= _PATIENCE_MS
        return absent if has_waited and result.aborted_by not in absent else [result.aborted_by]
    # If nobody at all came, the fault is more likely ours.
    return absent if len(absent) < len(booking.people) else []
