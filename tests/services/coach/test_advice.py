"""The coach on positions that a player could check."""

import json
import random
from itertools import combinations

import numpy as np
import pytest

from bura_coach.engine import model
from bura_coach.engine.advice import advise
from bura_coach.engine.encoding import bits_of
from bura_coach.engine.equity import Equity, match_equity
from bura_coach.engine.info_set import InfoSet
from bura_coach.engine.kernel import state as s
from bura_coach.engine.odds import odds_for, usual_odds
from bura_coach.engine.player import STYLES, choose_move
from bura_coach.engine.reasons import ReasonCode
from bura_coach.engine.review import Label, judge, summarise, turns_of
from bura_coach.engine.staking import by_match_equity, by_rule_of_thumb
from bura_rules.cards import covers
from bura_rules.house import House
from bura_rules.levels import Level
from bura_rules.moves import Verb
from bura_rules.notation import parse_card
from bura_rules.replay import replay
from bura_rules.variants import FIVE_CARD, THREE_CARD, VARIANTS, Rules
from bura_rules.view import view_of
from bura_wire.views import view_from_proto, view_to_proto
from tests.support.games import (
    cards,
    random_positions,
    random_rules,
    read_cases,
    twin_matches,
    written,
)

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


def test_with_a_bura_it_raises_first():
    advice = advise(info_set_of(written("three-card", ["AC KC QC", HANDS[1]], "JC")))
    assert [str(ranked.move) for ranked in advice.moves[:2]] == ["0 raise", "0 bura"]


def test_the_chance_that_a_lead_is_beaten_matches_the_exact_odds():
    advice = advise(info_set_of(written("three-card", ["AS 10S QH", HANDS[1]], "JC")))
    reason = next(ranked.reason for ranked in advice.moves if str(ranked.move) == "0 lead AS 10S")
    assert reason.code is ReasonCode.BEATEN_SOMETIMES
    assert reason.chance == pytest.approx(76 / 560, abs=0.04)


def chance_that_seat_1_holds(match, wanted, memory):
    deals, weights = info_set_of(match, 0).sample_deals(4000, memory)
    holds = deals[:, s.HAND + 1] & bits_of(cards(wanted), match.hand.trump_card.suit) != 0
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


def test_the_score_changes_the_answer_to_a_call():
    def called_at(score):
        return view_of(written("three-card", HANDS, "JC", "0 raise", score=score), 1)

    assert Equity(called_at((10, 0))).of_call(0.01).threshold == 0
    assert by_match_equity(called_at((10, 3)), 0.01)[0] is not Verb.FOLD
    assert by_match_equity(called_at((0, 0)), 0.05)[0] is Verb.FOLD
    assert (
        by_match_equity(called_at((9, 5)), 0.4)[0] is Verb.RAISE
    )  # Losing 2 loses the match anyway.


@pytest.mark.parametrize(("chance", "first"), [(0.69, None), (0.7, Verb.RAISE)])
def test_normal_raises_at_70(chance, first):
    assert by_rule_of_thumb()(view_of(written("three-card", HANDS, "JC"), 0), chance)[0] is first


def test_the_usual_odds_are_those_of_the_rules():
    three, five = usual_odds(THREE_CARD), usual_odds(FIVE_CARD)
    assert (three.total, *three.beaten.values()) == (560, 340, 395, 440, 476, 504, 76, 224, 4, 20)
    assert five.total == 142_506
    assert list(five.beaten.values()) == [
        116172,
        122157,
        127002,
        130878,
        133938,
        57652,
        88242,
        14532,
        27252,
    ]


def test_odds_for_any_hand_agree_with_trying_every_hand():
    rng = random.Random(1)
    for _ in range(60):
        trump, *hand = rng.sample(sorted(THREE_CARD.deck), 4)
        others = list(combinations(THREE_CARD.deck - {trump, *hand}, 3))
        for name, beaten in odds_for(THREE_CARD, frozenset(hand), trump).beaten.items():
            lead = frozenset(map(parse_card, name.split()))
            assert beaten == sum(
                any(covers(frozenset(c), lead, trump.suit) for c in combinations(held, len(lead)))
                for held in others
            )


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
    assert timed_out.decisions == review.decisions[1:]
