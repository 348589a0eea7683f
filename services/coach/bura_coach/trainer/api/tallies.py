"""Findings as messages, and adding them up."""

from collections.abc import Sequence

from bura.internal.v1 import trainer_data_pb2 as data
from bura.v1 import coach_pb2, puzzle_pb2
from bura.v1.progress_pb2 import DecisionTally
from bura_coach.engine.reviewing.judging import Label
from bura_coach.trainer.findings import Finding, worst_mistakes
from bura_coach.trainer.kinds import Kind
from bura_wire.cards import move_to_proto
from bura_wire.views import view_to_proto

KINDS = {kind: puzzle_pb2.DecisionKind.Value(f"DECISION_KIND_{kind.name}") for kind in Kind}
KINDS_BY_NUMBER = {number: kind for kind, number in KINDS.items()}

_SUMMED = "decisions", "given_away", "inaccuracies", "mistakes", "blunders"


def seat_findings(table_id: str, findings: list[Finding]) -> data.SeatFindings:
    return data.SeatFindings(
        kinds=by_kind(list(map(_tally, findings))),
        mistakes=[_mistake(table_id, each) for each in worst_mistakes(findings)],
    )


def total_of(tallies: Sequence[DecisionTally]) -> DecisionTally:
    total = DecisionTally()
    for name in _SUMMED:
        setattr(total, name, sum(getattr(each, name) for each in tallies))
    total.given_away_per_decision = total.given_away / max(1, total.decisions)
    return total


def by_kind(tallies: Sequence[DecisionTally]) -> list[DecisionTally]:
    totals = [total_of([each for each in tallies if each.kind == kind]) for kind in KINDS.values()]
    for total, kind in zip(totals, KINDS.values(), strict=True):
        total.kind = kind
    return totals


def _tally(finding: Finding) -> DecisionTally:
    return DecisionTally(
        kind=KINDS[finding.kind],
        decisions=1,
        given_away=finding.given_away,
        inaccuracies=int(finding.label is Label.INACCURACY),
        mistakes=int(finding.label is Label.MISTAKE),
        blunders=int(finding.label is Label.BLUNDER),
    )


def _mistake(table_id: str, finding: Finding) -> data.Mistake:
    assert finding.label is not None
    turn = finding.turn
    source = puzzle_pb2.MistakeSource(
        table_id=table_id,
        hand=turn.hand,
        number=turn.number,
        played=move_to_proto(turn.move),
        label=coach_pb2.Label.Value(f"LABEL_{finding.label.name}"),
    )
    return data.Mistake(source=source, kind=KINDS[finding.kind], view=view_to_proto(turn.view))
