"""bura odds."""

import math

from tests.cli.output import lines_of
from tests.support.processes import bura


def test_odds():
    (table,) = lines_of(bura("odds", "--variant", "three-card", "--json"))
    assert (table["total"], table["beaten"]["A"], table["beaten"]["A 10"]) == (560, 340, 76)
    assert (
        lines_of(bura("odds", "--hand", "as,ts qh", "--trump", "J♣", "--lead", "AS", "--json"))[0][
            "total"
        ]
        == 560
    )
    assert "has 3 cards, not 1" in bura("odds", "--hand", "AS", "--trump", "JC").stderr


def test_odds_count_the_deck_of_the_house():
    (table,) = lines_of(bura("odds", "--house", "deck=36", "--house", "molodka=true", "--json"))
    assert table["total"] == math.comb(36 - 4, 3)
