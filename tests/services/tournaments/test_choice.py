"""Who is paired with whom."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from bura_matchmaker.tournaments.choice import Candidate, choose_pairs

pytestmark = pytest.mark.extended


def at(place, last=0, waited_ms=0):
    return Candidate(str(place), place, str(last), waited_ms)


def places(waiting, field_size=100, tables_in_play=1):
    pairs = choose_pairs(waiting, field_size, tables_in_play)
    return sorted(sorted(each.place for each in pair) for pair in pairs)


def test_neighbours_meet():
    assert places([at(50), at(1), at(52), at(3)]) == [[1, 3], [50, 52]]


def test_distant_places_meet_only_after_a_wait():
    assert places([at(1), at(100)]) == []
    assert places([at(1), at(100, waited_ms=2000)]) == [[1, 100]]


def test_whoever_has_waited_longest_is_not_the_one_left_out():
    assert places([at(1), at(2), at(9, waited_ms=900)]) == [[2, 9]]


def test_the_last_opponent_is_avoided_unless_there_is_nobody_else():
    just_met = [at(1, last=2, waited_ms=60_000), at(2, last=1, waited_ms=60_000)]
    assert places(just_met) == []
    assert places([*just_met, at(7)], tables_in_play=0) == [[1, 7]]
    assert places(just_met, tables_in_play=0) == [[1, 2]]


def test_a_pair_is_split_so_that_two_who_just_met_both_play():
    waiting = [at(1, waited_ms=9), at(2, waited_ms=9), at(3, last=4), at(4, last=3)]
    assert places(waiting) == [[1, 3], [2, 4]]


@given(st.lists(st.tuples(st.integers(0, 12), st.integers(0, 5000)), min_size=3, max_size=12))
def test_nobody_is_chosen_twice_or_for_the_last_opponent(rows):
    waiting = [at(place, *row) for place, row in enumerate(rows, 1)]
    pairs = choose_pairs(waiting, len(waiting), 0)
    chosen = [each.number for pair in pairs for each in pair]
    assert len(chosen) == len(set(chosen))
    assert not [1 for a, b in pairs if b.number == a.last_opponent or a.number == b.last_opponent]
