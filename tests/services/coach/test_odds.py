"""First-trick odds."""

import random
from itertools import combinations

from bura_coach.engine.odds import odds_for, usual_odds
from bura_rules.cards import covers
from bura_rules.notation import parse_card
from bura_rules.variants import FIVE_CARD, THREE_CARD


def test_the_usual_odds_are_those_of_the_rules():
    three, five = usual_odds(THREE_CARD), usual_odds(FIVE_CARD)
    assert (three.total, *three.beaten.values()) == (560, 340, 395, 440, 476, 504, 76, 224, 4, 20)
    assert five.total == 142_506
    assert list(five.beaten.values()) == [
        116172,
        122157,
        127002,
        130878,
        133938,
        57652,
        88242,
        14532,
        27252,
    ]


def test_odds_for_any_hand_agree_with_trying_every_hand():
    rng = random.Random(1)
    for _ in range(60):
        trump, *hand = rng.sample(sorted(THREE_CARD.deck), 4)
        others = list(combinations(THREE_CARD.deck - {trump, *hand}, 3))
        for name, beaten in odds_for(THREE_CARD, frozenset(hand), trump).beaten.items():
            lead = frozenset(map(parse_card, name.split()))
            assert beaten == sum(
                any(covers(frozenset(c), lead, trump.suit) for c in combinations(held, len(lead)))
                for held in others
            )
