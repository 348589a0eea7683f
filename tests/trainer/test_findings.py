"""How a review's decisions are sorted into kinds and causes."""

import pytest

from bura_coach.engine.comparing.causes import CauseCode
from bura_coach.engine.reviewing.judging import PlayedTurn, judge
from bura_coach.engine.reviewing.verdicts import Label
from bura_coach.trainer.findings import findings_of
from bura_coach.trainer.kinds import Kind
from bura_coach.trainer.lessons.course import LESSONS
from bura_coach.trainer.loss_causes import BY_CODE, LossCause
from bura_rules.moves import Verb
from bura_rules.notation import parse_move
from bura_rules.view import view_of
from tests.support.games import written

pytestmark = pytest.mark.extended


def test_a_poor_lead_where_a_raise_was_due_is_two_decisions():
    match = written("three-card", ["AC 10C JD", "KH QS JS"], "QC")
    decision = judge(PlayedTurn(1, 1, view_of(match, 0), parse_move("0 lead 10C")))
    assert decision.verdicts.call.best.verb is Verb.RAISE

    call, lead = findings_of([decision], 0)
    assert (call.kind, lead.kind) == (Kind.CALL, Kind.LEAD)
    assert call.given_away + lead.given_away == pytest.approx(decision.given_away)
    assert lead.given_away > call.given_away > 0
    assert (call.label, lead.label) == (decision.verdicts.call.label, decision.verdicts.card.label)
    assert lead.label >= Label.MISTAKE
    assert findings_of([decision], 1) == []


@pytest.mark.parametrize(
    ("variant", "hands", "lead", "move", "cause"),
    [
        (
            "three-card",
            ["AS QD JH", "KS QH JC"],
            "0 lead AS",
            "1 throw KS",
            LossCause.SPENDING_TRUMPS,
        ),
        (
            "five-card",
            ["AS 10S QH KD 9C", "10H 10D 6C 7D 8H"],
            "0 lead AS 10S",
            "1 throw 10H 10D",
            LossCause.GIVING_POINTS,
        ),
    ],
)
def test_a_loss_is_put_down_to_its_cause(variant, hands, lead, move, cause):
    match = written(variant, hands, "QS", lead, raises=False)
    [finding] = findings_of([judge(PlayedTurn(1, 1, view_of(match, 1), parse_move(move)))], 1)
    assert finding.cause is cause


def test_every_cause_has_a_lesson_and_words():
    assert set(BY_CODE) == set(CauseCode)
    for cause in LossCause:
        assert cause.lesson_id in LESSONS
        assert all(text.say(tag) for text in (cause.title, cause.advice) for tag in ("en", "ka"))
