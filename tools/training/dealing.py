"""Random hands under random rules, for the kernel to play."""

from itertools import product

import numpy as np

from bura_coach.engine.kernel import state as s
from bura_coach.engine.kernel.bits import TRUMPS, random_below, random_cards, random_fraction
from bura_coach.engine.kernel.jit import Floats, Ints, inner
from bura_coach.engine.kernel.state import at
from bura_coach.engine.knowledge.encoding import opening_state
from bura_rules.cards import ALL_CARDS
from bura_rules.house import HOUSE_RULES, house_of
from bura_rules.variants import Rules, Variant

LONGEST_HAND = 64
"""In plays."""
_STANDARD_SHARE = 0.5
_ODDS_OF_A_CHANGE = 0.5


def standard_opening(variant: Variant) -> Ints:
    return opening_state(Rules(variant), ALL_CARDS[0], leader=0)[None]


def mixed_openings(variant: Variant, rng: np.random.Generator) -> Ints:
    """Half are the standard game. The rest mix house rules, and mostly few of them."""
    taken = [rule for rule in HOUSE_RULES.values() if rule.is_taken_by(variant)]
    houses = [
        house_of(variant, {rule.name: value for rule, value in zip(taken, values, strict=True)})
        for values in product(*(rule.values for rule in taken))
    ]
    states = np.array([opening_state(Rules(variant, house=h), ALL_CARDS[0], 0) for h in houses])
    odds = np.array([_ODDS_OF_A_CHANGE ** len(house.as_json()) for house in houses])
    is_standard = (states == standard_opening(variant)).all(axis=1)
    odds[is_standard] *= (
        odds[~is_standard].sum() / odds[is_standard].sum() * _STANDARD_SHARE / (1 - _STANDARD_SHARE)
    )
    openings: Ints = states[rng.choice(len(states), 4096, p=odds / odds.sum())]
    return openings


@inner
def deal(openings: Ints, state: Ints, rng: Ints) -> None:
    s.copy_state(openings[random_below(rng, len(openings))], state)
    deck = at(state, s.DECK)
    state[s.TRUMP_CARD] = state[s.STOCK] = random_cards(rng, deck & TRUMPS, 1)
    deck ^= at(state, s.TRUMP_CARD)
    for seat in range(at(state, s.SEATS)):
        state[s.HAND + seat] = random_cards(rng, deck, at(state, s.FULL_HAND))
        deck ^= at(state, s.HAND + seat)
    for place in range(1, at(state, s.STOCK_SIZE)):
        state[s.STOCK + place] = random_cards(rng, deck, 1)
        deck ^= at(state, s.STOCK + place)


@inner
def sample(probabilities: Floats, count: int, rng: Ints) -> int:
    roll = random_fraction(rng)
    for index in range(count - 1):
        roll -= probabilities[index]
        if roll < 0:
            return index
    return count - 1
