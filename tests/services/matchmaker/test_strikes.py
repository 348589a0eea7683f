"""Who is to blame for an abort, and how long they wait. No server."""

import pytest

from bura.v1.game_pb2 import MATCH_END_ABORTED, MatchResult
from bura_matchmaker.bookings.booking import Booking, Entrant
from bura_matchmaker.bookings.strikes import Strikes, strikes_after


@pytest.mark.parametrize(
    ("result", "seconds", "blamed"),
    [
        ({"absent_seats": [1]}, 60, "b"),
        ({"absent_seats": [0, 1]}, 60, ""),
        ({"absent_seats": [1], "aborted_by": 0}, 2, "a"),
        ({"absent_seats": [1], "aborted_by": 0}, 30, "b"),
        ({"absent_seats": [0, 1], "aborted_by": 0}, 30, "a"),
    ],
)
def test_who_is_to_blame_for_an_abort(result, seconds, blamed):
    booking = Booking("", None, (Entrant("a", ""), Entrant("b", "")), is_pairing=True)
    aborted = MatchResult(end=MATCH_END_ABORTED, **result)
    after = strikes_after(aborted, booking, dict.fromkeys("ab", Strikes()), seconds * 1000)
    assert after == dict.fromkeys(blamed, Strikes(count=1))


def test_the_wait_begins_at_the_third_strike_and_doubles_five_times():
    waits = [Strikes(count=count).wait_ms(30) for count in range(1, 10)]
    assert waits == [0, 0, 30, 60, 120, 240, 480, 960, 960]
