"""Positions with known right answers, by the kind of fault that each guards against."""

import json
import re
from functools import cache
from pathlib import Path

import numpy as np
import pytest

from bura_coach.arena.truth import played_out
from bura_coach.engine.advising.advice import advise
from bura_coach.engine.advising.reasons import ReasonCode
from bura_coach.engine.evaluating.evaluation import evaluate
from bura_coach.engine.knowledge.info_set import InfoSet
from bura_coach.engine.networks import model
from bura_coach.engine.playing.player import budget_for
from bura_coach.engine.reviewing.judging import PlayedTurn, judge, turns_of
from bura_coach.engine.reviewing.review import summarise
from bura_rules.cards import points_of
from bura_rules.moves import Verb
from bura_rules.replay import replay
from bura_rules.view import view_of

CASES = list(map(json.loads, Path(__file__).with_name("cases.jsonl").read_text().splitlines()))


def each_case(*kinds):
    cases = [case for case in CASES if case["kind"] in kinds]
    assert {case["kind"] for case in cases} == set(kinds)
    return pytest.mark.parametrize("case", cases, ids=range(len(cases)))


def advice_on(case, seed=None):
    match, rng = replay(case["record"]).match, None if seed is None else np.random.default_rng(seed)
    return advise(InfoSet(view_of(match, match.to_act[0]), model.load(), rng))


def ranked_as(advice, move):
    return next(ranked for ranked in advice.moves if str(ranked.move) == move)


@each_case("false-certainty")
def test_an_unproved_chance_is_about_right_and_has_an_error(case):
    move, percent = re.match(r"(.*) shown as .* give (\d+)%", case["note"]).groups()
    found, right = ranked_as(advice_on(case), move).estimate, int(percent) / 100
    error_of_120_playouts = (right * (1 - right) / 120) ** 0.5
    assert found.win_chance > 0 < found.error
    assert abs(found.win_chance - right) < 3 * np.hypot(found.error, error_of_120_playouts)


@each_case("gifts-when-decided")
def test_once_the_hand_is_decided_it_says_so_and_throws_cheaply(case):
    moves = advice_on(case).moves
    throws = [points_of(each.move.cards) for each in moves if each.move.verb is Verb.THROW]
    assert moves[0].move.verb is Verb.BEAT or points_of(moves[0].move.cards) == min(throws)
    assert "the hand is decided" in str(moves[0].reason)


@each_case("misleading-reason")
def test_a_throw_before_the_partner_answers_is_not_called_a_gift(case):
    move = re.match(r"Best move (.*) is explained", case["note"])[1]
    assert ranked_as(advice_on(case), move).reason.code is ReasonCode.PARTNER_MAY_TAKE


@each_case("bura-not-advised")
def test_of_winning_moves_the_bura_comes_first(case):
    assert advice_on(case).moves[0].move.verb is Verb.BURA


@each_case("certain-31-not-declared")
def test_a_certain_31_is_declared(case):
    assert advice_on(case).moves[0].move.verb is Verb.DECLARE


@each_case("belief-collapse")
def test_the_chance_is_within_its_margin_of_long_playouts(case):
    match = replay(case["record"]).match
    view = view_of(match, match.to_act[0])._replace(rules=match.rules._replace(raises=False))
    truths, within = cache(lambda move: played_out(view, [move], playouts=20_000)[0]), 0
    for seed in range(10):
        info_set = InfoSet(view, model.load(), np.random.default_rng(seed))
        move, found = next(iter(evaluate(info_set, budget_for(info_set)).moves.items()))
        within += abs(found.win_chance - truths(move)) <= found.margin
    assert within >= 7


@each_case("dominated-at-stock-end", "label-on-equal-move")
def test_a_move_that_never_does_worse_gives_nothing_away(case):
    worse = re.search(r"advised `(.*?)`", case["note"])[1]
    for seed in (None, 1, 2):
        better, other = (ranked_as(advice_on(case, seed), move) for move in (case["better"], worse))
        lead = better.estimate.win_chance - other.estimate.win_chance
        assert lead > 0 if case["kind"].startswith("dominated") else lead > -1e-6


@each_case("twin-moves-labelled-differently")
def test_moves_that_differ_by_touching_worthless_cards_agree(case):
    match = replay(case["record"]).match
    view, advice = view_of(match, match.to_act[0]), advice_on(case)
    first, second = (ranked_as(advice, move) for move in case["pair"])
    assert first.estimate == second.estimate
    one, other = (judge(PlayedTurn(1, 1, view, each.move)) for each in (first, second))
    assert (one.label, one.given_away) == (other.label, other.given_away)


@each_case("suit-symmetry")
def test_renaming_the_plain_suits_changes_no_chance(case):
    ours, theirs = (advice_on({"record": case[key]}).moves for key in ("record", "twin"))
    assert [each.estimate for each in ours] == [each.estimate for each in theirs]
    ranks = [[sorted(card.rank for card in each.move.cards) for each in m] for m in (ours, theirs)]
    assert ranks[0] == ranks[1]


@each_case("win-on-the-spot-shown-as-doubtful")
def test_a_trick_that_wins_says_what_it_reaches(case):
    reason, goal = ranked_as(advice_on(case), case["better"]).reason, 61
    if case["record"]["variant"] == "three-card":
        goal = 31
    assert reason.points >= goal
    assert reason.code is (
        ReasonCode.TRICK_MAKES_OUR_31 if goal == 31 else ReasonCode.TRICK_DECIDES_FOR_US
    )


@each_case(
    "certain-win-shown-as-doubtful", "win-on-the-spot-shown-as-doubtful", "forced-win-missed"
)
def test_a_certain_win_is_proved_and_advised(case):
    advice = advice_on(case)
    for found in (advice.moves[0], ranked_as(advice, case["better"])):
        assert (found.estimate.win_chance, found.estimate.error) == (1, 0)


@each_case("review-false-blunders")
def test_a_sound_move_has_no_label(case):
    number = int(re.search(r"move (\d+)", case["note"])[1])
    assert judge(list(turns_of(replay(case["record"]).record))[number - 1]).label is None


@each_case("review-folding-is-luck")
def test_folding_every_hand_is_not_bad_luck(case):
    replayed = replay(case["record"])
    folder = summarise(replayed, [judge(turn) for turn in turns_of(replayed.record)]).sides[0]
    assert folder.skill < -2
    assert folder.skill < -2 * abs(folder.luck)
