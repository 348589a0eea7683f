"""bura hint."""

import json
import re
import subprocess

import pytest

from bura_rules.house import House
from bura_rules.record import Record, RecordedHand, RecordedMove
from bura_rules.variants import FIVE_CARD, Rules
from tests.cli.output import lines_of
from tests.cli.sample_records import HOUSE_RECORDS, LINE, RECORD
from tests.support.observing import cards_text, histories, moves_text, observed_by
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


def test_real_cards_get_the_advice_that_their_record_does():
    rules = Rules(FIVE_CARD, 5, house=House(throws="closed", draw="taker-last"))
    history = next(
        history
        for history in histories(rules, seed=4)
        if any(history[0].score) and history[-1].to_act == (1,) and len(history) > 9
    )
    moves = [RecordedMove(match.hand.last_move) for match in history[1:]]
    record = Record(rules, [RecordedHand(history[0].hand.deal, moves)], history[0].score)
    observed = observed_by(1, history)
    assert "?" in moves_text(observed)
    from_flags = bura(
        *("hint", "--json", "--variant", "Five-Card", "--seat", 1, "--target", 5),
        *("--house", "throws=closed", "--house", "draw=taker-last"),
        *("--score", "{} : {}".format(*observed.score), "--trump", observed.trump_card.pretty),
        *("--hand", cards_text(observed.cards).lower(), "--moves", moves_text(observed)),
    )
    from_record = bura("hint", "-", "--json", stdin=json.dumps(record.as_json()))
    assert lines_of(from_flags) == lines_of(from_record)
    assert lines_of(from_flags)[0]["move"].startswith("1 ")


@pytest.mark.parametrize(
    ("flags", "words"),
    [
        (("--moves", "0 lead AS; 1 throw ?"), "A♠ is in two places at once."),
        (("--moves", "0 lead AH; 1 throw ?", "--hand", "AS QD"), "holds 3 cards now"),
        (("--moves", "0 raise; 1 fold"), "The hand is over"),
        (("-",), "has its own cards and rules"),
    ],
)
def test_real_cards_that_cannot_be_are_refused(flags, words):
    result = bura("hint", "--hand", "AS QD JC", "--trump", "QC", *flags)
    assert (result.returncode, result.stdout) == (1, "")
    assert words in result.stderr


FACING_A_TEN = ("hint", "--hand", "KH JH JC", "--trump", "QD", "--moves", "1 lead 10C")


def test_against_says_why_the_best_move_is_better_and_leaves_the_advice_alone():
    (plain,) = lines_of(bura(*FACING_A_TEN, "--json"))
    (hint,) = lines_of(bura(*FACING_A_TEN, "--json", "--against", "throw j♥"))
    comparison = hint.pop("comparison")
    assert hint == plain
    chances = {each["move"]: each["win_chance"] for each in hint["moves"]}
    assert (comparison["better"], comparison["worse"]) == ("0 throw JC", "0 throw JH")
    assert comparison["gap"] == chances["0 throw JC"] - chances["0 throw JH"]
    assert comparison["causes"][0]["cards"] == ["KH", "JH"]
    assert comparison["text"] in bura(*FACING_A_TEN, "--against", "0 throw JH").stdout


def test_against_twice_compares_any_two_and_goes_on_past_a_record_where_one_is_illegal():
    hand = RECORD["hands"][0] | {"moves": ["0 lead KH"]}
    card = hand["cards"][1][0]
    records = [RECORD | {"hands": [hand | {"moves": []}]}, RECORD | {"hands": [hand]}]
    flags = "--against", f"throw {card}", "--against", "raise"
    result = bura("hint", "-", "--json", *flags, stdin="\n".join(map(json.dumps, records)))
    refusal, hint = map(json.loads, result.stdout.splitlines())
    assert result.returncode == 1
    assert refusal["error"]["message"].startswith("--against: ")
    assert {hint["comparison"][each] for each in ("better", "worse")} == {
        "1 raise",
        f"1 throw {card}",
    }


@pytest.mark.parametrize(
    ("move", "status", "words"),
    [
        ("beat JH", 1, "J♥ cannot beat 10♣."),
        ("1 throw JH", 1, "one of seat 0's"),
        ("toss JH", 2, "'toss' is not a verb"),
    ],
)
def test_against_a_bad_move_says_what_is_wrong(move, status, words):
    result = bura(*FACING_A_TEN, "--against", move)
    assert (result.returncode, result.stdout) == (status, "")
    assert words in result.stderr
