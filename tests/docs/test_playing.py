"""The players' pages are complete, and their commands run."""

import shlex

from bura_rules.errors import Flaw
from tests.support.manual import blocks, page
from tests.support.processes import bura


def test_every_flaw_of_a_position_is_listed():
    assert [flaw.name for flaw in Flaw if f"`{flaw.name}`" not in page("playing/coach.md")] == []


def test_the_coachs_commands_run(tmp_path):
    for line in blocks("playing/coach.md", "sh")[0].splitlines():
        result = bura(*shlex.split(line)[1:], cwd=tmp_path)
        assert (result.returncode, bool(result.stdout)) == (0, True), result.stderr
