"""Learned calls are held to the match equity, and figures say what they measure."""

from itertools import islice

import numpy as np
import pytest

from benchmarks.coach.calls import hopeless_views
from bura_coach.arena.positions import positions
from bura_coach.engine.advising.advice import advise
from bura_coach.engine.advising.explaining import reason_for_answer
from bura_coach.engine.advising.reasons import ReasonCode
from bura_coach.engine.evaluating.equity import Equity
from bura_coach.engine.evaluating.evaluation import evaluate, without_search
from bura_coach.engine.evaluating.proofs import unseen_cards
from bura_coach.engine.knowledge.info_set import InfoSet
from bura_coach.engine.networks import model
from bura_coach.engine.playing.staking import by_match_equity, by_mixed_strategy
from bura_rules.cards import points_of
from bura_rules.moves import Move, Verb
from bura_rules.replay import replay
from bura_rules.variants import THREE_CARD, Rules
from bura_rules.view import view_of
from tests.services.coach.test_cases import CASES, advice_on, each_case, ranked_as


@each_case("hopeless-bluff")
def test_a_bluff_to_which_the_coach_would_not_fold_is_not_advised(case):
    advice = advice_on(case)
    assert advice.moves[0].move.verb is not Verb.RAISE
    assert 0.09 < advice.match_chance < 0.1


@pytest.mark.parametrize(("ours", "raises"), [((5, 9), 0), ((7, 9), 0), ((5, 10), 1)])
def test_a_hopeless_hand_raises_only_when_that_is_free(ours, raises):
    chosen = []
    for view in islice(hopeless_views(Rules(THREE_CARD)), 50):
        info_set = InfoSet(view._replace(score=ours[::-1] if view.seat else ours), model.load())
        evaluation = evaluate(info_set, without_search(info_set))
        chosen += [way(info_set, evaluation)[0] for way in (by_match_equity, by_mixed_strategy)]
    assert chosen.count(Verb.RAISE) / len(chosen) == pytest.approx(raises, abs=0.02)


@each_case("beaten-figure")
def test_the_chance_of_a_cover_is_not_called_that_of_being_beaten(case):
    move = case["note"].split("`")[1]
    assert "can be beaten over 99%" in str(ranked_as(advice_on(case), move).reason)


@pytest.mark.parametrize(
    ("score", "chance", "code"),
    [
        ((0, 0), 0.1, ReasonCode.BELOW_THRESHOLD),
        ((9, 8), 0.2, ReasonCode.ACCEPT_FOR_THE_SCORE),
        ((9, 9), 0.27, ReasonCode.FOLD_FOR_THE_SCORE),
        ((9, 9), 0.6, ReasonCode.ABOVE_THRESHOLD),
    ],
)
def test_an_answer_that_only_the_score_makes_right_says_so(score, chance, code):
    record = next(case["record"] for case in CASES if case["kind"] == "hopeless-bluff")
    match = replay(record).match.play(Move(1, Verb.RAISE))
    view = view_of(match, 0)._replace(score=score)
    threshold = Equity(view).of_call(chance).threshold
    assert reason_for_answer(InfoSet(view, model.load()), chance, threshold).code is code


def test_a_low_chance_of_31_is_near_that_after_a_throw_at_random():
    shown, at_random = [], []
    for view in positions(Rules(THREE_CARD, raises=False), 3, 1500, share=1):
        pile, info_set = view.hand.piles[view.seat], InfoSet(view, model.load())
        if pile.unseen == 1 and 20 <= pile.points < 27 and view.hand.stock_size:
            own_throws = view.hand.piles[1 - view.seat].cards
            possible = unseen_cards(info_set) - own_throws - {view.hand.trump_card}
            at_random.append(np.mean([pile.points + points_of([c]) >= 31 for c in possible]))
            shown.append(advise(info_set).counts[view.seat].chance_of_31)
    assert len(shown) >= 5
    assert (np.array(shown) >= 0.6 * np.minimum(at_random, 0.3)).all()
