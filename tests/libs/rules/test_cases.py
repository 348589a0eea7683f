from itertools import combinations

import pytest

from bura_rules.cards import Suit, covers
from bura_rules.replay import BadRecord, replay
from bura_rules.variants import VARIANTS
from tests.support.games import cards, read_cases


@pytest.mark.parametrize(
    "case", read_cases("rules.jsonl") + read_cases("house-rules.jsonl"), ids=lambda c: c["name"]
)
def test_worked_case(case):
    if "error" in case["expect"]:
        with pytest.raises(BadRecord) as caught:
            replay(case["record"])
        assert {"hand": caught.value.hand, "move": caught.value.move} == case["expect"]["error"]
    else:
        result = replay(case["record"])
        assert result.as_json() == case["expect"]
        assert replay(result.record.as_json()) == result


@pytest.mark.parametrize("case", read_cases("perft.jsonl"))
def test_move_sequences_are_counted_right(case):
    hands = [replay(case["record"]).match.hand]
    counts = {}
    for depth in case["sequences"]:
        hands = [hand.play(move) for hand in hands for move in hand.legal_moves()]
        counts[depth] = len(hands)
    assert counts == case["sequences"]


@pytest.mark.parametrize(
    ("variant", "lead", "held", "beaten"),
    [
        ("three-card", "AS", "QH JD", 340),
        ("three-card", "QS JS", "JD", 224),
        ("three-card", "AS 10S KS", "", 4),
        ("five-card", "AS 10S", "6H 7H 6D", 57_652),
    ],
)
def test_first_trick_odds(variant, lead, held, beaten):
    variant, lead = VARIANTS[variant], cards(lead)
    unseen = variant.deck - lead - cards(held) - cards("JC")
    covering = {
        answer
        for answer in combinations(sorted(unseen), len(lead))
        if covers(frozenset(answer), lead, Suit.CLUBS)
    }
    assert beaten == sum(
        not covering.isdisjoint(combinations(hand, len(lead)))
        for hand in combinations(sorted(unseen), variant.hand_size)
    )
