"""Match records to give to the commands."""

import json

from tests.support.games import read_cases

CASES = read_cases("rules.jsonl")
RECORD, EXPECTED = CASES[0]["record"], CASES[0]["expect"]
LINE = json.dumps(RECORD)
