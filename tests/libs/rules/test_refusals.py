import pytest

from bura_rules.errors import IllegalMove, Malformed, Offence
from bura_rules.notation import parse_move
from tests.support.games import written

PLAIN = ["AS KS QH", "10S JD JH"]
BURA = ["AC KC QC", "10S JD JH"]


@pytest.mark.parametrize(
    ("hands", "moves", "offence", "sentence"),
    [
        (PLAIN, ["1 lead JD"], Offence.NOT_YOUR_TURN, "seat 0 is to play"),
        (PLAIN, ["0 lead JS"], Offence.CARD_NOT_HELD, "You hold no J♠."),
        (PLAIN, ["0 lead AS QH"], Offence.MIXED_SUITS, "one suit"),
        (PLAIN, ["0 lead"], Offence.WRONG_CARD_COUNT, "at least one"),
        (PLAIN, ["0 beat AS"], Offence.MUST_LEAD, "your lead"),
        (PLAIN, ["0 lead AS", "1 lead JD"], Offence.MUST_ANSWER, "beat or throw"),
        (PLAIN, ["0 lead AS", "1 beat 10S"], Offence.DOES_NOT_COVER, "10♠ cannot beat A♠."),
        (PLAIN, ["0 lead AS", "1 throw JD JH"], Offence.WRONG_CARD_COUNT, "1 card, not 2"),
        (PLAIN, ["0 lead AS", "1 malyutka"], Offence.NOT_A_MALYUTKA, "full hand of one suit"),
        (PLAIN, ["0 bura"], Offence.NOT_A_BURA, "full hand of trumps"),
        (PLAIN, ["0 declare"], Offence.CANNOT_DECLARE, "after taking a trick"),
        (PLAIN, ["0 fold"], Offence.NO_CALL, "no call"),
        (PLAIN, ["0 raise", "1 throw JD"], Offence.CALL_UNANSWERED, "davi"),
        (PLAIN, ["0 raise", "1 accept", "0 raise"], Offence.CANNOT_RAISE, "latest call"),
        (PLAIN, ["0 raise", "1 fold", "0 lead AS"], Offence.HAND_OVER, "over"),
        (BURA, ["0 lead AC KC QC"], Offence.MUST_CALL_BURA, "bura"),
    ],
)
def test_an_illegal_move_says_why(hands, moves, offence, sentence):
    match = written("three-card", hands, "JC", *moves[:-1])
    with pytest.raises(IllegalMove) as caught:
        match.play(parse_move(moves[-1]))
    assert caught.value.offence is offence
    assert sentence in str(caught.value)


@pytest.mark.parametrize(
    "text", ["0 lead 10S AS", "0 LEAD as ts", " 0\tlead  A♠\u00a010♠ ", "0 lead A♠\ufe0f T♤"]
)
def test_moves_read_as_people_type_them(text):
    assert str(parse_move(text)) == "0 lead AS 10S"


@pytest.mark.parametrize(
    "text", ["", "lead AS", "9 lead AS", "0 play AS", "0 lead 1S", "0 lead AS as", "0 raise AS", 7]
)
def test_an_unreadable_move_is_malformed(text):
    with pytest.raises(Malformed):
        parse_move(text)
