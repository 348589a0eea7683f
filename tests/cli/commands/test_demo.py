"""bura demo."""

import json
import re

from bura_rules.replay import replay
from tests.support.processes import bura


def test_the_demo_narrates_a_match_and_saves_it(tmp_path):
    result = bura(
        "demo", "--variant", "two-vs-two", "--target", 7, "--record", tmp_path / "match.json"
    )
    assert (result.returncode, "Traceback" in result.stderr) == (0, False)
    assert re.search(r"coach: +\d+% to win", result.stdout)
    score = replay(json.loads((tmp_path / "match.json").read_text())).match.score
    assert f"win the match, {max(score)}-{min(score)}." in result.stdout
