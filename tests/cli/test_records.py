"""bura replay, hint, review, odds and arena."""

import json
import subprocess

import pytest

from tests.support.games import read_cases
from tests.support.processes import BURA, bura

CASES = read_cases("rules.jsonl")
RECORD, EXPECTED = CASES[0]["record"], CASES[0]["expect"]
LINE = json.dumps(RECORD)
SYMBOLS = LINE.replace('S"', '♠"').replace('H"', '♥"').replace('D"', '♦"').replace('C"', '♣"')


def lines_of(result):
    return [json.loads(line) for line in result.stdout.splitlines()]


def test_replay_answers_every_case_and_exits_1_for_the_bad_ones():
    result = bura(
        "replay", "-", "--json", stdin="".join(json.dumps(case["record"]) + "\n" for case in CASES)
    )
    answers = lines_of(result)
    for answer in answers:
        answer.get("error", {}).pop("message", None)
    assert (answers, result.returncode) == ([case["expect"] for case in CASES], 1)


@pytest.mark.parametrize("suffix", [".json", ".jsonl"])
@pytest.mark.parametrize(
    "saved",
    [
        LINE.encode("utf-8-sig"),
        LINE.encode("utf-16"),
        LINE.encode("utf-16-be"),
        f"\r\n\r\n  {LINE} \r\n\r\n".encode(),
        json.dumps(RECORD, indent=2).replace("\n", "\r\n").encode(),
        LINE.lower().replace(" ", "   ").replace("10", "t").encode(),
        SYMBOLS.encode(),
        LINE.replace("{", '{"player": "Zoë", ', 1).encode("cp1252"),
    ],
    ids=["bom", "utf-16", "utf-16-no-bom", "blank-lines", "indented", "typed", "symbols", "cp1252"],
)
def test_a_record_reads_the_same_however_it_was_saved(tmp_path, saved, suffix):
    (file := tmp_path / f"match{suffix}").write_bytes(saved)
    assert lines_of(bura("replay", file, "--json")) == [EXPECTED]


def test_a_fault_names_its_file_line_hand_and_move_and_the_rest_is_still_read(tmp_path):
    (file := tmp_path / "matches.jsonl").write_text(
        f"{LINE}\n\n{LINE.replace('beat 10H', 'beat 1H')}\n{{oops\n{LINE}\n"
    )
    result = bura("replay", file, "--json")
    assert ["error" in answer for answer in lines_of(result)] == [False, True, True, False]
    assert f"{file}, line 3, hand 1, move 4: '1H' is not a card" in result.stderr
    assert f"{file}, line 4, hand 0, move 0: This is not JSON" in result.stderr


@pytest.mark.parametrize(
    "content",
    [None, b"", b"\x89PNG\r\n\x1a\n\0\xff", b"[" * 100_000, b'{"variant": "\\u001b[2J"}'],
    ids=range(5),
)
def test_what_is_no_record_gets_one_plain_line(tmp_path, content):
    file = tmp_path / "match.json"
    if content is not None:
        file.write_bytes(content)
    result = bura("replay", file)
    assert (result.returncode, result.stderr.count("\n")) == (1, 1)
    assert str(file) in result.stderr
    assert "\x1b" not in result.stderr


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


def test_odds():
    (table,) = lines_of(bura("odds", "--variant", "three-card", "--json"))
    assert (table["total"], table["beaten"]["A"], table["beaten"]["A 10"]) == (560, 340, 76)
    assert (
        lines_of(bura("odds", "--hand", "as,ts qh", "--trump", "J♣", "--lead", "AS", "--json"))[0][
            "total"
        ]
        == 560
    )
    assert "has 3 cards, not 1" in bura("odds", "--hand", "AS", "--trump", "JC").stderr


def test_the_arena_takes_anyones_function_and_plays_each_deal_from_both_sides(tmp_path):
    (tmp_path / "mine.py").write_text(
        "def first(view):\n    return str(view.hand.legal_moves[0])\n\n"
        "def cheat(view):\n    return f'{view.seat} fold'\n"
    )
    (even,) = lines_of(
        bura("arena", "mine:first", "mine:first", "--deals", 50, "--json", cwd=tmp_path)
    )
    assert (even["win_rate"], even["deals"]) == (0.5, 50)
    assert even["interval"][0] < 0.5 < even["interval"][1]
    assert "illegal move" in bura("arena", "mine:cheat", "greedy", cwd=tmp_path).stderr
    assert "is not a player" in bura("arena", "best", "greedy").stderr
