"""Who pays for a computer's move."""

import pytest

from bura_rules.variants import FIVE_CARD, TWO_VS_TWO
from bura_table.background.computer import payer_for
from bura_table.domain.state import MISSES_ALLOWED
from tests.services.table.domain.test_state import Table


@pytest.mark.parametrize(
    ("variant", "people", "gone", "payers"),
    [
        (FIVE_CARD, [0], None, {1: 0}),
        (TWO_VS_TWO, [0], None, {1: 0, 2: 0, 3: 0}),
        (TWO_VS_TWO, [0, 2], None, {1: 0, 3: 2}),
        (TWO_VS_TWO, [0, 1], None, {2: 0, 3: 1}),
        (TWO_VS_TWO, [0, 2], 2, {1: 0, 2: 0, 3: 0}),
        (TWO_VS_TWO, [0, 1, 2, 3], 1, {1: 3}),
    ],
)
def test_a_computer_is_paid_for_by_someone_who_still_plays(variant, people, gone, payers):
    state = Table(variant, people).state
    seats = [
        seat._replace(misses=MISSES_ALLOWED + 1) if number == gone else seat
        for number, seat in enumerate(state.seats)
    ]
    state = state._replace(seats=tuple(seats))
    for seat, payer in payers.items():
        assert payer_for(state, seat) == f"id{payer}"
