"""How a review's decisions are sorted into kinds."""

import pytest

from bura_coach.engine.reviewing.judging import Label, PlayedTurn, judge
from bura_coach.trainer.findings import findings_of
from bura_coach.trainer.kinds import Kind
from bura_rules.moves import Verb
from bura_rules.notation import parse_move
from bura_rules.view import view_of
from tests.support.games import written

pytestmark = pytest.mark.extended


def test_a_poor_lead_where_a_raise_was_due_is_two_decisions():
    match = written("three-card", ["AC 10C JD", "KH QS JS"], "QC")
    decision = judge(PlayedTurn(1, 1, view_of(match, 0), parse_move("0 lead 10C")))
    assert decision.best.verb is Verb.RAISE

    call, lead = findings_of([decision], 0)
    assert (call.kind, lead.kind) == (Kind.CALL, Kind.LEAD)
    assert call.given_away + lead.given_away == pytest.approx(decision.given_away)
    assert lead.given_away > call.given_away > 0
    assert (call.label, lead.label) == (None, Label.BLUNDER)
    assert findings_of([decision], 1) == []
