"""Loading a player's function, and checking its moves."""

import sys

import pytest

from bura_coach.arena.functions import PlayerFailed, UnknownPlayer, load_function, move_of
from bura_rules.errors import IllegalMove
from bura_rules.moves import Move, Verb
from bura_rules.variants import VARIANTS
from bura_rules.view import view_of
from tests.support.games import cards, random_positions, random_rules, written

VIEW = view_of(written("three-card", ["AS KS QH", "AD KD QD"], "JC"), 0)


@pytest.mark.parametrize(
    "answer",
    [
        "0 lead ks as",
        Move(0, Verb.LEAD, cards("AS KS")),
        Move(0, Verb.LEAD, list(cards("AS KS"))),
    ],
)
def test_a_move_or_its_text_will_do(answer):
    assert move_of("f", lambda view: answer, VIEW) == Move(0, Verb.LEAD, cards("AS KS"))


@pytest.mark.parametrize(
    ("function", "words"),
    [
        (lambda view: None, "None is not a move"),
        (lambda view: "1 lead AD", "asked for seat 0, and moved for seat 1"),
        (lambda view: "0 lead AS QH", "must be of one suit"),
        (lambda view: Move(0, "dance"), "which is no move"),
        (lambda view: Move(0, Verb.LEAD, None), "which is no move"),
        (lambda view: 1 / 0, r"ZeroDivisionError: .* \(test_functions.py, line \d+\)"),
        (lambda view: sys.exit(3), "SystemExit: 3"),
    ],
)
def test_anything_else_is_explained(function, words):
    with pytest.raises(PlayerFailed, match=words):
        move_of("f", function, VIEW)


@pytest.mark.parametrize("variant", VARIANTS.values(), ids=VARIANTS)
def test_a_view_is_enough_to_judge_a_move_as_the_match_does(variant):
    for seed in range(4):
        for match in random_positions(random_rules(variant, seed), seed, hands=2):
            for seat in match.to_act:
                view = view_of(match, seat)
                laid = {move.cards for move in view.hand.legal_moves} | {view.hand.cards}
                for move in [Move(seat, verb, each) for verb in Verb for each in list(laid)[:4]]:
                    try:
                        expected = match.play(move).hand.held
                    except IllegalMove as error:
                        expected = f"f made an illegal move: {error}"
                    try:
                        got = match.play(move_of("f", lambda _, m=move: m, view)).hand.held
                    except PlayerFailed as failure:
                        got = str(failure)
                    assert got == expected


@pytest.mark.parametrize(
    ("name", "words"),
    [
        ("no_such_player:choose", "No module named 'no_such_player'"),
        ("json:choose", "has no attribute 'choose'"),
        ("math:pi", "it is not a function"),
        ("players/mine.py:choose", "Name a module, not a file: players.mine:choose"),
    ],
)
def test_what_cannot_be_loaded_is_explained(name, words, monkeypatch):
    monkeypatch.setattr(sys, "path", sys.path.copy())
    with pytest.raises(UnknownPlayer, match=words):
        load_function(name)
