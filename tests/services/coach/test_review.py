"""Reviews of matches."""

import random
import re

import pytest

from bura_coach.engine.advising.advice import advise
from bura_coach.engine.advising.reasons import ReasonCode
from bura_coach.engine.comparing.gaps import gap_between
from bura_coach.engine.evaluating.evaluation import evaluate
from bura_coach.engine.knowledge.beliefs import never
from bura_coach.engine.knowledge.info_set import InfoSet
from bura_coach.engine.networks import model
from bura_coach.engine.playing.player import budget_for
from bura_coach.engine.reviewing.judging import PlayedTurn, advise_with_verdicts, judge, turns_of
from bura_coach.engine.reviewing.review import Judgements, summarise
from bura_coach.engine.reviewing.verdicts import LEAST_LOSS, Label
from bura_rules.moves import Move, Verb
from bura_rules.notation import parse_move
from bura_rules.replay import replay
from bura_rules.variants import VARIANTS, Rules
from bura_rules.view import view_of
from bura_wire.views import view_from_proto, view_to_proto
from tests.services.coach.test_cases import each_case
from tests.support.games import random_positions, random_rules, read_cases, written


def reviewed(record):
    replayed = replay(record)
    return summarise(replayed, [judge(turn) for turn in turns_of(replayed.record)])


def test_a_review_finds_a_blunder_and_skips_what_the_server_did():
    record = read_cases("rules.jsonl")[0]["record"]
    hand = record["hands"][0] | {"moves": ["0 lead KH", "1 beat 10H", "1 declare"]}
    review = reviewed(record | {"hands": [hand]})
    assert [decision.label for decision in review.decisions][-1] is Label.BLUNDER
    assert review.seats[1].blunders == 1
    side = review.sides[0]
    assert (side.result, side.skill + side.luck) == (0.5, pytest.approx(0.5))
    assert side.skill > 0.3

    timed_out = reviewed(
        record | {"hands": [hand | {"server_moves": [{"move": 1, "by": "timeout"}]}]}
    )
    assert timed_out.as_json()["decisions"] == review.as_json()["decisions"][1:]


def test_two_share_a_review_and_neither_waits_for_the_other():
    written_down = read_cases("rules.jsonl")[0]["record"]
    hand = written_down["hands"][0] | {"moves": ["0 lead KH", "1 beat 10H", "1 declare"]}
    turns = list(turns_of(replay(written_down | {"hands": [hand]}).record))
    judgements = Judgements()
    stalled = judgements.judge_new(turns, never)
    next(stalled)
    assert not list(judgements.judge_new(turns, lambda: True))  # It begins the second, and stops.
    assert len(list(judgements.judge_new(turns, never))) == 1
    assert len(judgements.of(turns)) == 1
    assert len(list(judgements.judge_rest(turns, never))) == 1
    assert not list(stalled)
    assert [each.verdicts for each in judgements.of(turns)] == [judge(t).verdicts for t in turns]


@pytest.mark.parametrize("variant", VARIANTS.values(), ids=list(VARIANTS))
def test_following_the_tables_advice_gives_nothing_away(variant):
    for seed in range(3):
        for match in list(random_positions(random_rules(variant, seed), seed, hands=2))[::4]:
            for seat in match.to_act:
                view = view_of(match, seat)
                advice = advise(InfoSet(view_from_proto(view_to_proto(view)), model.load()))
                decision = judge(PlayedTurn(1, 1, view, advice.moves[0].move))
                assert (decision.given_away, decision.label) == (0, None)
                assert decision.win_chance == advice.estimate.win_chance


def test_a_wrong_raise_is_told_why():
    match = written("three-card", ["JS QH JD", "KS KH KD"], "JC", score=(10, 6))
    decision = judge(PlayedTurn(1, 1, view_of(match, 0), parse_move("0 raise")))
    assert decision.label is not None
    assert decision.played_reason.code is ReasonCode.RAISE_GAINS_NOTHING


@each_case("review-hides-the-card")
def test_a_wrong_card_is_told_the_right_card_even_where_a_raise_was_due(case):
    right = parse_move(re.search("against `(.*?)`", case["note"])[1])
    decision = judge(list(turns_of(replay(case["record"]).record))[-1])
    card, call = decision.verdicts
    assert (decision.best, card.best, card.label) == (right, right, Label.BLUNDER)
    assert decision.comparisons[card].better == right
    if "risks nothing" in case["note"]:
        assert (call.best.verb, call.cost.measure) == (Verb.RAISE, "match")


@each_case("twin-moves-labelled-differently")
def test_equal_moves_get_the_same_verdict(case):
    match, pair = replay(case["record"]).match, list(map(parse_move, case["pair"]))
    view = view_of(match, pair[0].seat)
    first, second = (judge(PlayedTurn(1, 1, view, move)) for move in pair)
    assert first.verdicts == second.verdicts
    assert first.label
    for_tutor = advise_with_verdicts(InfoSet(view, model.load())).verdicts
    assert for_tutor[pair[0]] == for_tutor[pair[1]]


def test_advice_calls_a_tie_just_what_a_comparison_does():
    found = []
    for match in list(random_positions(Rules(VARIANTS["five-card"]), 0, hands=2))[::3]:
        for view in (view_of(match, seat) for seat in match.to_act):
            _, verdicts, ties = advise_with_verdicts(InfoSet(view, model.load()))
            info_set = InfoSet(view, model.load())
            evaluation = evaluate(info_set, budget_for(info_set))
            for move, (card, call) in verdicts.items():
                if (own := card if move in info_set.plays.values() else call) and own.best != move:
                    found.append(gap_between(info_set, evaluation, move, own.best).is_tie)
                    assert (move in ties) == found[-1]
    assert set(found) == {False, True}


def test_a_declaration_that_cannot_be_right_is_flagged_however_little_was_left():
    found = []
    for seed in range(150):
        for match in random_positions(Rules(VARIANTS["three-card"], raises=False), seed, hands=1):
            for seat in match.to_act:
                info_set = InfoSet(view_of(match, seat), model.load())
                declare = Move(seat, Verb.DECLARE)
                is_hopeless = (
                    declare in info_set.hand.legal_moves and info_set.prior.win_chance < 0.1
                )
                if is_hopeless and info_set.prior.most_points < 31:
                    found.append((info_set, declare))
    costs = []
    for info_set, declare in found:
        for_tutor = advise_with_verdicts(info_set).verdicts[declare].card
        for verdict in for_tutor, judge(PlayedTurn(1, 1, info_set.view, declare)).verdicts.card:
            assert verdict.is_impossible_declaration
            assert verdict.label >= Label.MISTAKE
            assert verdict.best != declare
            costs.append(verdict.cost.given_away)
    assert min(costs) < LEAST_LOSS


@pytest.mark.parametrize("variant", VARIANTS.values(), ids=list(VARIANTS))
def test_every_label_agrees_with_its_figure_and_its_comparison(variant):
    bands = {"hand": (8, 16), "match": (2, 4)}
    measures, rng = set(), random.Random(0)
    for seed in range(4):
        for match in list(random_positions(Rules(variant), seed, hands=2))[::3]:
            for view in (view_of(match, seat) for seat in match.to_act):
                move = rng.choice(view.hand.legal_moves)
                decision = judge(PlayedTurn(1, 1, view, move))
                labelled = [each for each in decision.verdicts.given if each.label]
                assert list(decision.comparisons) == labelled
                for verdict, comparison in decision.comparisons.items():
                    if verdict.is_impossible_declaration:
                        continue
                    cost = verdict.cost
                    shown = round(cost.given_away * 100)
                    assert verdict.label == 1 + sum(shown >= least for least in bands[cost.measure])
                    assert (comparison.better, comparison.worse) == (verdict.best, move)
                    assert comparison.gap.value == pytest.approx(cost.given_away)
                    assert comparison.causes
                    if not cost.is_of_match:
                        assert cost.best_chance == decision.win_chance
                    measures.add(cost.measure)
    assert measures == set(bands)
