"""Match records to give to the commands."""

import json

from tests.support.games import read_cases

CASES = read_cases("rules.jsonl")
HOUSE_RECORDS = {case["name"]: case["record"] for case in read_cases("house-rules.jsonl")}
RECORD, EXPECTED = CASES[0]["record"], CASES[0]["expect"]
LINE = json.dumps(RECORD)
