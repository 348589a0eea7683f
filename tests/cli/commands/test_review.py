"""bura review."""

import json

from tests.cli.output import lines_of
from tests.cli.sample_records import CASES
from tests.support.processes import bura


def test_review_labels_moves_and_draws_a_graph():
    match = json.dumps(
        next(case["record"] for case in CASES if case["name"] == "a whole three-card match")
    )
    (review,) = lines_of(bura("review", "-", "--json", stdin=match))
    worst = max(review["decisions"], key=lambda decision: decision["given_away"])
    assert worst["label"] == "blunder"
    shown = bura("review", "-", stdin=match).stdout
    assert f"Hand {worst['hand']}, move {worst['number']}: {worst['move']} (blunder" in shown
    assert "█" in shown
