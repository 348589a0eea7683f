"""The HTML report."""

import pytest

from bura_loadtest.plan import Plan
from bura_loadtest.report import html_report
from bura_loadtest.results import Results
from bura_loadtest.tally import Tally

pytestmark = pytest.mark.extended


def test_a_run_with_no_moves_is_reported_and_outside_text_is_escaped():
    results = Results(Plan(tables=1, duration=1))
    results.is_measuring = True
    results.add(Tally(errors={"<b>reason": 1}), 1)
    page = html_report(results, "<b>host", results.as_json() | {"failures": ["<b>failure"]})
    assert "<b>" not in page
    for word in ("host", "failure", "reason"):
        assert f"&lt;b&gt;{word}" in page
