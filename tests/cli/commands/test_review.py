"""bura review."""

import json

from tests.cli.in_process import bura_in_this_process
from tests.cli.output import lines_of
from tests.cli.sample_records import CASES, RECORD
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


def test_review_and_hint_take_one_match_of_a_download(tmp_path):
    hand = RECORD["hands"][0]
    begun = RECORD | {"hands": [hand | {"moves": hand["moves"][:1]}]}
    download = {"matches": [{"record": RECORD | {"target": 0}}, {"record": begun}]}
    (many := tmp_path / "data.json").write_text(json.dumps(download))
    (one := tmp_path / "match.json").write_text(json.dumps(begun))
    for command in ("review", "hint"):
        chosen = bura_in_this_process(command, many, "--match", 2, "--json")
        assert chosen.returncode == 0
        assert chosen.stdout == bura_in_this_process(command, one, "--json").stdout
    assert bura_in_this_process("hint", one, "--against", "se").returncode == 0
    assert "The call here is se" in bura_in_this_process("hint", one, "--against", "davi").stderr
