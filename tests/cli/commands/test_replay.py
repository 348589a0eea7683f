"""bura replay."""

import copy
import json

from bura_rules.replay import replay
from tests.cli.output import lines_of
from tests.cli.sample_records import CASES, HOUSE_RECORDS
from tests.support.processes import bura


def test_replay_answers_every_case_and_exits_1_for_the_bad_ones():
    result = bura(
        "replay", "-", "--json", stdin="".join(json.dumps(case["record"]) + "\n" for case in CASES)
    )
    answers = lines_of(result)
    for answer in answers:
        answer.get("error", {}).pop("message", None)
    assert (answers, result.returncode) == ([case["expect"] for case in CASES], 1)


def test_replay_names_the_house_rules_and_what_they_brought_about():
    aces = copy.deepcopy(HOUSE_RECORDS["three_aces: true in three-card"])
    aces["hands"][-1]["moves"].append(str(replay(aces).match.legal_moves()[0]))
    records = "".join(json.dumps(record) + "\n" for record in [aces, *HOUSE_RECORDS.values()])
    shown = bura("replay", "-", stdin=records).stdout
    assert "three-card to 3 (house rules: deck=36)\n" in shown
    for words in ("with a molodka", "with three aces", "(Crawford): "):
        assert words in shown
