"""A view's observation, mask and actions are as the manual numbers them, and hide what it hides."""

import re

import numpy as np
import pytest

from bura_coach.env import (
    FIELDS,
    OBSERVATION_HIGH,
    OBSERVATION_SIZE,
    Action,
    action_of,
    mask_of,
    move_of,
    observation_of,
)
from bura_rules.match import Match
from bura_rules.notation import parse_move
from bura_rules.variants import THREE_CARD, VARIANTS, Rules
from bura_rules.view import view_of
from bura_wire.views import view_from_proto, view_to_proto
from tests.support.games import random_positions, random_rules, twin_matches, written
from tests.support.manual import page

each_variant = pytest.mark.parametrize("variant", VARIANTS.values(), ids=list(VARIANTS))

MOVES = ("0 lead AH", "1 throw KC", "0 lead JD", "1 raise")
CALLED = written("three-card", ["AH JD QS", "KC QD 10S"], "JS", *MOVES, stock="KH AC", score=(4, 2))


def test_a_worked_position_field_by_field():
    """Spades are trumps, so hearts are suit 0, diamonds 1 and clubs 2."""
    observation = observation_of(view_of(CALLED, 0))
    found = {
        name: {int(at): int(observation[place][at]) for at in observation[place].nonzero()[0]}
        for name, place in FIELDS.items()
    }
    jd, kh, ah, js, qs = 13, 18, 24, 31, 32
    flags = {
        "hand": [kh, qs],
        "slots": [6, 9 + 0, 13 + 5, 13 + 9 + 3],
        "trump_card": [js],
        "unseen": {*range(12, 27), *range(31, 36)} - {jd, kh, ah, js, qs},
        "winning": [jd],
        "trick": [jd],
        "played": [jd, ah],
        "piles": [ah],
        "turn": [1],
        "trick_winner": [0],
        "caller": [1],
        "unanswered": [0],
    }
    counts = {
        "points": {0: 11},
        "face_down": {0: 1},
        "stock_size": {0: 12},
        "hand_sizes": {0: 2, 1: 3},
        "stake": {0: 1},
        "score": {0: 4, 1: 2},
        "target": {0: 11},
    }
    expected = counts | {name: dict.fromkeys(places, 1) for name, places in flags.items()}
    assert {name: values for name, values in found.items() if values} == expected


def test_a_worked_position_action_by_action():
    view = view_of(CALLED.play(parse_move("0 accept")), 1)
    assert {int(each): str(move_of(view, each)) for each in mask_of(view).nonzero()[0]} == {
        33: "1 beat QD",
        36: "1 beat 10S",
        65: "1 throw QD",
        66: "1 throw AC",
        68: "1 throw 10S",
    }


@each_variant
def test_legal_actions_and_legal_moves_pair_off(variant):
    for seed in range(6):
        for match in random_positions(random_rules(variant, seed), seed, hands=2):
            for seat in range(variant.seats):
                view = view_of(match, seat)
                actions = mask_of(view).nonzero()[0].tolist()
                moves = [move_of(view, action) for action in actions]
                legal = [move for move in match.legal_moves() if move.seat == seat]
                assert sorted(map(str, moves)) == sorted(map(str, legal))
                assert [action_of(view, move) for move in moves] == actions
                assert (observation_of(view).view(np.uint8) <= OBSERVATION_HIGH).all()


@each_variant
def test_a_view_from_a_server_gives_the_same_observation_and_mask(variant):
    for seed in range(3):
        for match in random_positions(random_rules(variant, seed), seed, hands=3):
            for seat in match.to_act:
                sent = view_from_proto(view_to_proto(view_of(match, seat)))
                assert np.array_equal([*observation_of(sent), *mask_of(sent)], seen_by(match, seat))


def leaks(variant, observe):
    """For each of some positions, whether shuffling the hidden cards changes what is seen."""
    for seed in range(120):
        seat = seed % variant.seats
        match, twin = twin_matches(random_rules(variant, seed), seed, seed % 30, seat)
        if twin and match.to_act and twin != match:
            yield not np.array_equal(observe(match, seat), observe(twin, seat))


def seen_by(match, seat):
    view = view_of(match, seat)
    return np.concatenate([observation_of(view), mask_of(view)])


@each_variant
def test_no_hidden_card_changes_an_observation_or_a_mask(variant):
    found = list(leaks(variant, seen_by))
    assert len(found) > 40
    assert not any(found)


def test_a_mutant_that_sees_face_down_throws_is_caught():
    def peeking(match, seat):
        open_throws = match.rules._replace(variant=THREE_CARD._replace(hides_throws=False))
        return seen_by(match._replace(hand=match.hand._replace(rules=open_throws)), seat)

    assert any(leaks(THREE_CARD, peeking))


@pytest.mark.parametrize(
    ("action", "error", "words"),
    [
        (Action.LEAD + 1, ValueError, "Action 1 is not legal now. The legal actions are: 99, 100"),
        (-1, ValueError, "There is no action -1: they run from 0 to 101."),
        (102, ValueError, "There is no action 102"),
        (100.0, TypeError, "not float"),
        (True, TypeError, "not bool"),
    ],
)
def test_a_bad_action_is_refused(action, error, words):
    with pytest.raises(error, match=words):
        move_of(view_of(CALLED, 0), action)


def test_a_move_that_is_not_legal_has_no_action():
    with pytest.raises(ValueError, match='"0 lead QS" is not one of'):
        action_of(view_of(CALLED, 0), parse_move("0 lead QS"))


@pytest.mark.parametrize("function", [observation_of, mask_of])
def test_a_view_with_no_seat_or_no_cards_is_refused(function):
    with pytest.raises(ValueError, match="spectator"):
        function(view_of(CALLED, None))
    with pytest.raises(ValueError, match="not been dealt"):
        function(view_of(Match(Rules(THREE_CARD)), 0))


def test_the_manual_has_every_field_and_action():
    text = page("building/environment.md")
    fields = text[text.index("| fields |") :]
    assert re.findall(r"`(\w+)`", fields) == list(FIELDS)
    assert " | ".join(f"`{action.name}`" for action in Action) in text
    assert " | ".join(str(action.value) for action in Action) in text
    assert f" {OBSERVATION_SIZE} `int8`" in text
