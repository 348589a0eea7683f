"""bura hint."""

import json
import re
import subprocess

from tests.cli.output import lines_of
from tests.cli.sample_records import HOUSE_RECORDS, LINE, RECORD
from tests.support.processes import BURA, bura


def test_a_seeded_hint_is_the_same_whatever_the_hidden_cards():
    hand = RECORD["hands"][0] | {"moves": ["0 lead KH"]}
    stock = hand["stock"]
    twin = hand | {
        "cards": [["KH", *stock[:2]], hand["cards"][1]],
        "stock": ["JH", "10D", *stock[-2:1:-1], stock[-1]],
    }
    records = "".join(json.dumps(RECORD | {"hands": [each]}) + "\n" for each in (hand, twin, hand))
    first, *others = lines_of(bura("hint", "-", "--seed", 5, "--json", stdin=records))
    assert others == [first, first]
    assert first["move"] == first["moves"][0]["move"]
    assert first["move"].startswith("1 ")
    assert 0 < first["win_chance"] < 1


def test_hint_answers_each_line_as_it_arrives():
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
    with subprocess.Popen(
        [BURA, "hint", "-", "--json", "--seat", "0", "--level", "easy"], **pipes
    ) as hint:
        for _ in range(2):
            print(LINE, file=hint.stdin, flush=True)
            assert json.loads(hint.stdout.readline())["move"] is None  # It is seat 1's turn.
        hint.stdin.close()
    assert hint.returncode == 0


def test_a_pile_with_closed_throws_is_estimated_with_no_word_of_31():
    match = HOUSE_RECORDS["a standard value written out"]
    cards = match["hands"][0]["cards"]
    moves = [f"0 lead {cards[0][0]}", f"1 throw {cards[1][0]}"]
    hand = match["hands"][0] | {"leader": 0, "moves": moves}
    record = {"variant": "five-card", "house": {"throws": "closed"}, "hands": [hand]}
    shown = bura("hint", "-", "--level", "easy", stdin=json.dumps(record)).stdout
    assert re.search(r"^Side 0 has about \d+ points\.$", shown, re.M)
