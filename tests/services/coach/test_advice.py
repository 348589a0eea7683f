"""The coach on positions that a player could check."""

import json
import random

import numpy as np
import pytest

from bura_coach.arena.positions import positions
from bura_coach.engine.advising.advice import advise
from bura_coach.engine.advising.reasons import ReasonCode, percent
from bura_coach.engine.evaluating.calls import NO_JUDGEMENT
from bura_coach.engine.evaluating.equity import Equity, match_equity
from bura_coach.engine.evaluating.evaluation import (
    LEAST_DOUBT,
    Evaluation,
    evaluate,
    without_search,
)
from bura_coach.engine.evaluating.proofs import Certainty, Estimate
from bura_coach.engine.kernel import state as s
from bura_coach.engine.knowledge.beliefs import Beliefs
from bura_coach.engine.knowledge.info_set import InfoSet
from bura_coach.engine.networks import model
from bura_coach.engine.playing.player import STYLES, choose_move
from bura_coach.engine.playing.staking import by_match_equity
from bura_rules.house import House
from bura_rules.levels import Level
from bura_rules.match import Match
from bura_rules.moves import Move, Verb
from bura_rules.variants import FIVE_CARD, THREE_CARD, VARIANTS, Rules
from bura_rules.view import view_of
from bura_wire.views import view_from_proto, view_to_proto
from tests.support.games import (
    cards,
    random_move,
    random_positions,
    random_rules,
    twin_matches,
    written,
)

pytestmark = pytest.mark.kernel

HANDS = ["AS 10S KS", "QS JD JH"]


def info_set_of(match, seat=None):
    view = view_of(match, match.to_act[0] if seat is None else seat)
    return InfoSet(view, model.load(), np.random.default_rng(1))


@pytest.mark.parametrize("variant", VARIANTS.values(), ids=list(VARIANTS))
def test_any_view_survives_the_wire_and_gets_sound_advice(variant):
    for seed in range(40):
        for number, match in enumerate(random_positions(random_rules(variant, seed), seed, 1)):
            for seat in range(variant.seats) if match.to_act else ():
                view = view_of(match, seat)
                told = view_from_proto(view_to_proto(view))
                latest = {"last_move": None, "draws": ()}
                assert told.hand._replace(**latest) == view.hand._replace(**latest)
                if (seed + number + seat) % 7 == 0:
                    advice = advise(info_set_of(match, seat), should_stop=lambda: True)
                    assert sorted(str(r.move) for r in advice.moves) == sorted(
                        map(str, view.hand.legal_moves)
                    )
                    assert all(0 <= ranked.estimate.win_chance <= 1 for ranked in advice.moves)
                    assert json.dumps(advice.as_json(), allow_nan=False)


@pytest.mark.parametrize("level", Level)
def test_every_level_declares_on_a_certain_31(level):
    match = written(
        "three-card",
        HANDS,
        "JC",
        "0 lead AS 10S KS",
        "1 throw QS JD JH",
        raises=False,
        stock="AD KD QH AH 10H QD",
    )
    assert str(choose_move(info_set_of(match), STYLES[level])) == "0 declare"
    best = advise(info_set_of(match)).moves[0]
    assert (best.estimate.win_chance, str(best.reason)) == (1, "you hold 31 for certain")


def test_a_bura_comes_before_a_certain_31():
    moves, stock = ("0 lead AS 10S KS", "1 throw QS JD JH"), "AC AH 10C KH KC QH"
    match = written("three-card", HANDS, "JC", *moves, stock=stock, raises=False)
    assert [str(each.move) for each in advise(info_set_of(match)).moves[:2]] == [
        "0 bura",
        "0 declare",
    ]


def test_with_a_bura_it_raises_first():
    advice = advise(info_set_of(written("three-card", ["AC KC QC", HANDS[1]], "JC")))
    assert [str(ranked.move) for ranked in advice.moves[:2]] == ["0 raise", "0 bura"]


def test_the_chance_that_a_lead_is_beaten_matches_the_exact_odds():
    advice = advise(info_set_of(written("three-card", ["AS 10S QH", HANDS[1]], "JC")))
    reason = next(ranked.reason for ranked in advice.moves if str(ranked.move) == "0 lead AS 10S")
    assert reason.code is ReasonCode.BEATEN_SOMETIMES
    assert reason.chance == pytest.approx(76 / 560, abs=0.04)


def chance_that_seat_1_holds(match, wanted, memory):
    info_set = info_set_of(match, 0)
    deals, weights, _ = Beliefs.of(info_set, 4000, memory)
    holds = deals[:, s.HAND + 1] & info_set.suits.bits_of(cards(wanted)) != 0
    return np.average(holds, weights=weights)


def test_a_throw_suggests_no_cheap_beat_and_a_raise_a_good_hand():
    hands = ["KS 6H 7H 6D 7D", "8H 9H 8D 9D JD"]
    threw = written("five-card", hands, "6C", "0 lead KS", "1 throw 8H")
    assert chance_that_seat_1_holds(threw, "AS 10S", 3) < 0.7 * chance_that_seat_1_holds(
        threw, "AS 10S", 0
    )
    raised = written("five-card", hands, "6C", "1 raise", leader=1)
    assert chance_that_seat_1_holds(raised, "AC", 3) > 1.3 * chance_that_seat_1_holds(
        raised, "AC", 0
    )


def near_the_stocks_end(own, other, leader_moves, last_two):
    """Seat 0 has led and taken twelve single-card tricks, and these are the hands that are left."""
    rest = sorted(FIVE_CARD.deck - cards(own) - cards(other) - cards(last_two))
    ours, theirs = rest[0::2] + sorted(cards(own)), rest[1::2] + sorted(cards(other))
    drawn = [repr(card) for pair in zip(ours[5:], theirs[5:], strict=True) for card in pair]
    moves = [
        m
        for a, b in zip(rest[0::2], rest[1::2], strict=True)
        for m in (f"0 lead {a!r}", f"1 throw {b!r}")
    ]
    hands = [" ".join(map(repr, held[:5])) for held in (ours, theirs)]
    return written(
        "five-card",
        hands,
        last_two.split()[1],
        *moves,
        *leader_moves,
        stock=" ".join(drawn),
        raises=False,
    )


def test_it_throws_a_card_that_could_beat_to_draw_the_trump_for_a_bura():
    match = near_the_stocks_end("6S 6H 7H 6D 7D", "AS 6C 7C 8C 9C", ["0 lead 6S"], "8D JC")
    best = advise(info_set_of(match)).moves[0]
    assert (str(best.move), best.reason.code) == ("1 throw AS", ReasonCode.DRAWS_FOR_BURA)
    assert best.estimate.win_chance == 1


def test_it_leads_several_cards_to_stop_that():
    match = near_the_stocks_end("6S 7S 6H 6D 7D", "AS 6C 7C 8C 9C", [], "QC JC")
    assert len(advise(info_set_of(match)).moves[0].move.cards) > 1


def test_match_equity_is_fair_and_ordered():
    for rules in (Rules(THREE_CARD), Rules(THREE_CARD, sukhoi=True), Rules(THREE_CARD, 7)):
        table = np.array([[match_equity(rules, (a, b)) for b in range(7)] for a in range(7)])
        assert table + table.T == pytest.approx(np.ones((7, 7)), abs=1e-6)
        assert (np.diff(table, axis=0) > 0).all()
    assert match_equity(Rules(THREE_CARD, sukhoi=True), (6, 0)) > match_equity(
        Rules(THREE_CARD), (6, 0)
    )
    assert match_equity(Rules(THREE_CARD, raises=False), (10, 9)) == pytest.approx(0.75, abs=0.005)


def test_crawford_helps_the_side_that_is_one_point_short():
    plain, crawford = Rules(THREE_CARD, 5), Rules(THREE_CARD, 5, house=House(crawford=True))
    assert 0.5 < match_equity(plain, (4, 3)) < 0.6  # The other side raises for nothing.
    assert match_equity(crawford, (4, 3)) == pytest.approx(0.75, abs=0.01)
    assert match_equity(crawford, (4, 3), crawford_played=True) == match_equity(plain, (4, 3))


@pytest.mark.parametrize("variant", VARIANTS.values(), ids=list(VARIANTS))
def test_advice_does_not_change_when_hidden_cards_are_swapped(variant):
    compared = 0
    for seed in range(18):
        match, twin = twin_matches(random_rules(variant, seed), seed, seed, seat=0)
        if twin and match.to_act:
            compared += twin.hand != match.hand
            assert advise(info_set_of(twin, 0)) == advise(info_set_of(match, 0))
    assert compared >= 5


def first_choice(staking, match, chance):
    info_set = info_set_of(match)
    evaluation = Evaluation({0: Estimate(chance, 0, 0.01)}, {}, NO_JUDGEMENT, None)
    return staking(info_set, evaluation)[0]


def test_the_score_changes_the_answer_to_a_call():
    def called_at(score):
        return written("three-card", HANDS, "JC", "0 raise", score=score)

    assert Equity(view_of(called_at((10, 0)), 1)).of_call(0.01).threshold == 0
    assert first_choice(by_match_equity, called_at((10, 3)), 0.01) is not Verb.FOLD
    assert first_choice(by_match_equity, called_at((0, 0)), 0.05) is Verb.FOLD
    # Losing 2 loses the match anyway.
    assert first_choice(by_match_equity, called_at((9, 5)), 0.4) is Verb.RAISE


@pytest.mark.parametrize(("chance", "first"), [(0.69, None), (0.7, Verb.RAISE)])
def test_normal_raises_at_70(chance, first):
    match = written("three-card", HANDS, "JC")
    assert first_choice(STYLES[Level.NORMAL].staking, match, chance) is first


@pytest.mark.parametrize(
    ("held", "score", "code"),
    [
        ("JS QH JD", (3, 10), ReasonCode.FREE_RAISE),
        ("AC 10C AS", (10, 3), ReasonCode.RAISE_GAINS_NOTHING),
        ("JS QH JD", (8, 2), ReasonCode.TOO_WEAK_TO_RAISE),
    ],
)
def test_the_reason_for_a_raise_is_its_real_point(held, score, code):
    moves = advise(info_set_of(written("three-card", [held, "KS KH KD"], "JC", score=score))).moves
    (raising,) = (ranked for ranked in moves if ranked.move.verb is Verb.RAISE)
    assert (raising.reason.code, raising is moves[0]) == (code, code is ReasonCode.FREE_RAISE)


@pytest.mark.parametrize("variant", VARIANTS.values(), ids=list(VARIANTS))
def test_the_figures_of_a_call_agree_with_each_other_and_with_the_answer(variant):
    rng, answers = random.Random(1), set()
    for seed in range(25):
        rules = random_rules(variant, seed)
        score = rng.randrange(rules.target), rng.randrange(rules.target)
        match = rng.choice(list(random_positions(rules._replace(raises=False), seed, 1))[:-1])
        match = Match(rules, score, match.hand._replace(rules=rules), 1, crawford_played=True)
        advice = advise(info_set_of(match.play(Move(match.to_act[0], Verb.RAISE))))
        here, chance = advice.call.at_this_score, advice.estimate.win_chance
        values = {Verb.FOLD: here.fold, Verb.ACCEPT: here.accept, Verb.RAISE: here.counter}
        ranked = [values[each.move.verb] for each in advice.moves]
        assert ranked == sorted(ranked, reverse=True)
        assert advice.match_chance == pytest.approx(ranked[0], abs=LEAST_DOUBT)
        assert (chance >= here.threshold) == (here.accept >= here.fold)
        answers.add(advice.moves[0].move.verb)
    assert answers == set(values)


@pytest.mark.parametrize("variant", VARIANTS.values(), ids=list(VARIANTS))
def test_what_is_given_as_certain_comes_true_under_random_play(variant):
    proved = 0
    for seed in range(30):
        *matches, _ = random_positions(random_rules(variant, seed, raises=False), seed, hands=1)
        for match in matches[-6:]:
            info_set = info_set_of(match)
            for move, found, _ in advise(info_set, should_stop=lambda: True).moves:
                is_estimate = found.certainty is Certainty.ESTIMATED
                assert is_estimate == (found.error > 0)
                assert 0 < found.win_chance < 1 or not is_estimate
                if found.certainty is Certainty.PROVED:
                    after, rng = match.play(move), random.Random(seed)
                    while after.to_act:
                        after = after.play(random_move(after, rng))
                    shares = {info_set.side: 1, None: 0.5, 1 - info_set.side: 0}
                    assert shares[after.hand.outcome.winner] == found.win_chance
                    proved += 1
    assert proved >= 20


@pytest.mark.parametrize(
    ("chance", "text"),
    [(0, "0%"), (0.002, "under 1%"), (0.5, "50%"), (0.998, "over 99%"), (1, "100%")],
)
def test_a_doubtful_figure_is_not_rounded_to_a_certainty(chance, text):
    assert percent(chance) == text


def test_a_last_lead_that_the_other_seat_may_fail_to_beat_is_no_plain_proof():
    for seed in range(200):
        *_, lead, answer, _ = random_positions(Rules(FIVE_CARD, raises=False), seed, hands=1)
        results = {answer.play(move).hand.outcome for move in answer.legal_moves()}
        if len(results) > 1 and max(map(len, lead.hand.held)) == 1:
            first, last = (advise(info_set_of(match)).estimate for match in (lead, answer))
            assert first.certainty is Certainty.PROVED_WITH_BEST_PLAY
            assert last.certainty is Certainty.PROVED
            return
    pytest.fail("No such ending came up.")


def test_a_view_always_gets_the_same_advice():
    view = view_of(written("five-card", ["KS 6H 7H 6D 7D", "8H 9H 8D 9D JD"], "6C", "0 lead KS"), 1)
    from_a_client = view_from_proto(view_to_proto(view))
    assert advise(InfoSet(from_a_client, model.load())) == advise(InfoSet(view, model.load()))


def test_strong_sometimes_raises_on_a_poor_hand():
    chances, rng = [], np.random.default_rng(1)
    for view in positions(Rules(THREE_CARD), seed=1, how_many=1500, share=1):
        info_set = InfoSet(view._replace(score=(0, 0)), model.load(), rng)
        if Move(view.seat, Verb.RAISE) in view.hand.legal_moves:
            evaluation = evaluate(info_set, without_search(info_set))
            if STYLES[Level.STRONG].staking(info_set, evaluation)[0] is Verb.RAISE:
                chances.append(evaluation.best.win_chance)
    assert 0.02 < np.mean(np.less(chances, 0.49)) < 0.4
