"""bura replay."""

import json

from tests.cli.output import lines_of
from tests.cli.sample_records import CASES
from tests.support.processes import bura


def test_replay_answers_every_case_and_exits_1_for_the_bad_ones():
    result = bura(
        "replay", "-", "--json", stdin="".join(json.dumps(case["record"]) + "\n" for case in CASES)
    )
    answers = lines_of(result)
    for answer in answers:
        answer.get("error", {}).pop("message", None)
    assert (answers, result.returncode) == ([case["expect"] for case in CASES], 1)
