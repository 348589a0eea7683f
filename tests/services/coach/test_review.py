"""Reviews of matches."""

import pytest

from bura_coach.engine.advising.advice import advise
from bura_coach.engine.advising.reasons import ReasonCode
from bura_coach.engine.knowledge.beliefs import never
from bura_coach.engine.knowledge.info_set import InfoSet
from bura_coach.engine.networks import model
from bura_coach.engine.reviewing.judging import Label, PlayedTurn, judge, turns_of
from bura_coach.engine.reviewing.review import Judgements, summarise
from bura_rules.notation import parse_move
from bura_rules.replay import replay
from bura_rules.variants import VARIANTS
from bura_rules.view import view_of
from bura_wire.views import view_from_proto, view_to_proto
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
    assert timed_out.decisions == review.decisions[1:]


def test_two_share_a_review_and_neither_waits_for_the_other():
    written_down = read_cases("rules.jsonl")[0]["record"]
    hand = written_down["hands"][0] | {"moves": ["0 lead KH", "1 beat 10H", "1 declare"]}
    record, judgements = replay(written_down | {"hands": [hand]}).record, Judgements()
    stalled = judgements.judge_all(record, never)
    next(stalled)
    assert not list(judgements.judge_all(record, lambda: True))  # It begins the second, and stops.
    assert len(judgements.decisions) == 1
    assert len(list(judgements.judge_all(record, never))) == 2
    assert not list(stalled)
    assert judgements.decisions == [judge(turn) for turn in turns_of(record)]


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
