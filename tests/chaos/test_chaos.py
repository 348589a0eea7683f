"""Short chaos runs, and mutation tests that show that the checker can fail."""

import pytest

from bura.v1 import table_pb2
from bura_rules.record import Record, RecordedHand
from bura_rules.view import view_of
from bura_wire.views import view_to_proto
from tests.chaos.checker import leaks_in
from tests.chaos.run import Report, run
from tests.support.games import written

pytestmark = pytest.mark.timeout(900)


@pytest.mark.parametrize(("layout", "faults"), [("single", 4), ("sentinel", 5), ("cluster", 14)])
async def test_no_promise_is_broken(tmp_path, layout, faults):
    report = Report()
    await run(report, tmp_path, layout, seed=1, tables=30, faults=faults)
    assert report.findings.is_clean, report.findings.faults
    assert report.findings.counts["acknowledged"] > 100


@pytest.mark.parametrize(
    ("without", "words"),
    [("position-check", "at another position"), ("request-id-check", "was made, but refused")],
)
async def test_the_checker_notices_a_missing_safeguard(tmp_path, without, words):
    report = Report()
    await run(report, tmp_path, "single", seed=1, tables=30, faults=3, without=without)
    assert any(words in fault for fault in report.findings.faults["misreported"])


def test_the_checker_notices_a_leak():
    match = written("three-card", ["AS KS QH", "10S JD JH"], "JC")
    view = view_to_proto(view_of(match, 0))
    view.position.version = 3
    updates = [table_pb2.Update(event={"view": view})]
    record = Record(match.rules, [RecordedHand(match.hand.deal, [])])
    assert leaks_in(updates, 0, record) == []
    assert leaks_in(updates, 1, record) == ["seat 1 was shown [AS, KS, QH] at version 3"]
