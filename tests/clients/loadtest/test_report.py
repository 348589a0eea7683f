"""The HTML report."""

import subprocess
import sys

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
    page = html_report(results, "<b>host", ["<b>failure"])
    assert "<b>" not in page
    for word in ("host", "failure", "reason"):
        assert f"&lt;b&gt;{word}" in page


def test_the_command_imports_the_reports_libraries_only_for_a_report():
    program = "import sys, bura_cli.commands.loadtest; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", program], text=True).split()
    assert "bura_loadtest.runner" in loaded
    assert not {"jinja2", "matplotlib"} & set(loaded)
