"""Findings as messages, and adding them up."""

from collections.abc import Sequence

from bura.internal.v1 import trainer_data_pb2 as data
from bura.v1 import puzzle_pb2
from bura.v1.progress_pb2 import CauseTally, DecisionTally
from bura_coach.engine.reviewing.verdicts import Label
from bura_coach.messages import label_message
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
        causes=by_cause([_cause_tally(table_id, each) for each in findings if each.cause]),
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


def by_cause(tallies: Sequence[CauseTally]) -> list[CauseTally]:
    """The costliest first."""
    totals: dict[str, CauseTally] = {}
    for each in sorted(tallies, key=lambda each: -each.worst_given_away):
        first = CauseTally(
            cause_id=each.cause_id, worst=each.worst, worst_given_away=each.worst_given_away
        )
        total = totals.setdefault(each.cause_id, first)
        total.count += each.count
        total.given_away += each.given_away
    return sorted(totals.values(), key=lambda each: -each.given_away)


def _cause_tally(table_id: str, finding: Finding) -> CauseTally:
    assert finding.cause is not None
    return CauseTally(
        cause_id=finding.cause.value,
        count=1,
        given_away=finding.given_away,
        worst=_source(table_id, finding),
        worst_given_away=finding.given_away,
    )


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
    source, view = _source(table_id, finding), view_to_proto(finding.turn.view)
    return data.Mistake(source=source, kind=KINDS[finding.kind], view=view)


def _source(table_id: str, finding: Finding) -> puzzle_pb2.MistakeSource:
    turn = finding.turn
    return puzzle_pb2.MistakeSource(
        table_id=table_id,
        hand=turn.hand,
        number=turn.number,
        played=move_to_proto(turn.move),
        label=label_message(finding.label),
    )
