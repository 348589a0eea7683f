"""Who is to blame for a match that never started. Pure."""

from bura.v1 import game_pb2
from bura_matchmaker.bookings.booking import Booking

_PATIENCE_SECONDS = 20
"""A seated player who has waited this long for another may give up at no cost."""


def blamed_for(result: game_pb2.MatchResult, booking: Booking, now: float) -> list[str]:
    absent = list(result.absent_seats)
    has_waited = now - booking.booked_ms / 1000 >= _PATIENCE_SECONDS
    if result.HasField("aborted_by"):
        seats = absent if has_waited and result.aborted_by not in absent else [result.aborted_by]
    else:  # If nobody at all came, the fault is more likely ours.
        seats = absent if len(absent) < len(booking.people) else []
    return [booking.players[seat].id for seat in seats]
