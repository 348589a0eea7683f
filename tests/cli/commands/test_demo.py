"""bura demo."""

import json
import re

from bura_rules.replay import replay
from tests.support.processes import bura


def test_the_demo_narrates_a_match_and_saves_it(tmp_path):
    terms = ("--variant", "two-vs-two", "--target", 3, "--house", "draw=taker-last")
    result = bura("demo", *terms, "--record", tmp_path / "match.json")
    assert (result.returncode, "Traceback" in result.stderr) == (0, False)
    assert re.search(r"coach: +\d+% to win", result.stdout)
    assert "two-vs-two to 3 (house rules: draw=taker-last)" in result.stdout
    record = json.loads((tmp_path / "match.json").read_text())
    assert record["house"] == {"draw": "taker-last"}
    score = replay(record).match.score
    assert f"win the match, {max(score)}-{min(score)}." in result.stdout
