"""Sets of cards as bits, cheapest first: 27 plain cards by rank, then the 9 trumps.

The trump suit is always the same bits, so every table here is a constant.
"""

import numpy as np

from bura_coach.engine.kernel.jit import Ints, count, index_of_lowest, leading_zeros, tiny

FIRST_TRUMP = 27


def bit_index(strength: int, suit: int) -> int:
    """Strength runs from 0 for a six to 8 for an ace. Suits 0 to 2 are plain, and 3 is trumps."""
    return FIRST_TRUMP + strength if suit == 3 else strength * 3 + suit


def _set_of(strengths: range | list[int], suits: range | list[int]) -> int:
    return sum(1 << bit_index(strength, suit) for strength in strengths for suit in suits)


_PLACES = sorted((bit_index(s, suit), s, suit) for s in range(9) for suit in range(4))

TRUMPS = _set_of(range(9), [3])
FIRST_SUIT = _set_of(range(9), [0])
JACKS, QUEENS, KINGS, TENS, ACES = (_set_of([strength], range(4)) for strength in range(4, 9))
BLANKS = _set_of(range(4), range(4))
STRENGTH = np.array([strength for _, strength, _ in _PLACES])
POINTS = np.array([(0, 0, 0, 0, 2, 3, 4, 10, 11)[strength] for _, strength, _ in _PLACES])
SAME_SUIT = np.array([_set_of(range(9), [suit]) for _, _, suit in _PLACES])
HIGHER = np.array([_set_of(range(s + 1, 9), [suit]) for _, s, suit in _PLACES])
BEATERS = np.array([HIGHER[at] | (TRUMPS if suit < 3 else 0) for at, _, suit in _PLACES])


@tiny
def lowest(cards: int) -> int:
    return cards & -cards


@tiny
def index_of_highest(cards: int) -> int:
    return 63 - leading_zeros(cards)


@tiny
def suit_set(suit: int) -> int:
    return TRUMPS if suit == 3 else FIRST_SUIT << suit


@tiny
def points(cards: int) -> int:
    high = 11 * count(cards & ACES) + 10 * count(cards & TENS)
    return high + 4 * count(cards & KINGS) + 3 * count(cards & QUEENS) + 2 * count(cards & JACKS)


@tiny
def is_one_suit(cards: int) -> bool:
    return cards != 0 and cards & ~int(SAME_SUIT[index_of_lowest(cards)]) == 0


@tiny
def cheapest(cards: int, how_many: int) -> int:
    rest = cards
    for _ in range(how_many):
        rest &= rest - 1
    return cards ^ rest


@tiny
def next_of_same_size(cards: int, pool: int) -> int:
    """From the cheapest of `pool`, it visits each subset of that size, and then gives -1."""
    carried = ((cards | ~pool) + lowest(cards)) & pool
    if not carried & ~cards:
        return -1
    return carried | cheapest(pool, count(cards) - count(carried))


@tiny
def cheapest_cover(cards: int, target: int) -> int:
    """The cheapest of `cards` that cover `target`, or 0 if none do."""
    rest = cards
    while target:
        top = index_of_highest(target)
        beaters = rest & int(BEATERS[top])
        if not beaters:
            return 0
        rest ^= lowest(beaters)
        target ^= 1 << top
    return cards ^ rest


@tiny
def random_below(rng: Ints, limit: int) -> int:
    """`rng` is one number: the state of a linear congruential generator with Knuth's constants."""
    rng[0] = rng[0] * 6364136223846793005 + 1442695040888963407
    return ((int(rng[0]) >> 32) & 0xFFFFFFFF) * limit >> 32


@tiny
def random_fraction(rng: Ints) -> float:
    """Between 0 and 1, and neither."""
    return (random_below(rng, 1 << 24) + 0.5) / (1 << 24)


@tiny
def random_cards(rng: Ints, cards: int, how_many: int) -> int:
    rest = cards
    for _ in range(how_many):
        higher = rest
        for _ in range(random_below(rng, count(rest))):
            higher &= higher - 1
        rest ^= lowest(higher)
    return cards ^ rest
