"""A network over binary features: two hidden ReLU layers, and a few linear heads.

The first layer is some blocks of `LANES` units, and the second is one. All its weights are rows of
one array: a header, the heads, the second layer's biases and weights, and then each feature's.
"""

import math
from typing import NamedTuple

import numpy as np

from bura_coach.engine.kernel.jit import Floats, Ints, index_of_lowest, inner, tiny
from bura_coach.engine.kernel.vectors import LANES, add, add_scaled, load, positive_lanes, store

MOST_HEADS = 3
MOST_BLOCKS = 8

HEADER = 0  # Each head's bias, and last the number of blocks.
HEADS = 1
SECOND_BIASES = HEADS + MOST_HEADS
SECOND_WEIGHTS = SECOND_BIASES + 1

# Rows of `layers`, after a row of shared sums for each block.
_ZEROS, _FIRST, _SECOND, LAYER_ROWS = range(MOST_BLOCKS, MOST_BLOCKS + 4)

_ZERO = np.float32(0)

# Heads.
POLICY, ADVANTAGE = range(2)
WIN, DRAW = range(2)
EVIDENCE, RAISING, ACCEPTING = range(3)


class Networks(NamedTuple):
    """One variant's."""

    moves: Floats
    """From a view and a move: its POLICY logit, and its ADVANTAGE in chance to win the hand."""
    critic: Floats
    """From every hand: the logits of a WIN and of a DRAW."""
    view_value: Floats
    """The same from one seat's view, calls aside."""
    calls: Floats
    """From that chance, the calls and the score: see calls.py."""


@inner
def begin(net: Floats, features: Ints, shared: int, layers: Floats) -> None:
    """Sums the first `shared` features, which all the moves of a position have in common."""
    blocks = int(net[HEADER, LANES - 1])
    for block in range(blocks):
        total, first_row = load(layers[_ZEROS]), SECOND_WEIGHTS + blocks * LANES + block
        for index in range(shared):
            total = add(total, load(net[first_row + features[index] * blocks]))
        store(layers[block], total)


@inner
def finish(net: Floats, features: Ints, shared: int, end: int, layers: Floats) -> None:
    """Adds the features from `shared` to `end`, and works out the second layer."""
    blocks, second = int(net[HEADER, LANES - 1]), load(net[SECOND_BIASES])
    for block in range(blocks):
        total, first_row = load(layers[block]), SECOND_WEIGHTS + blocks * LANES + block
        for index in range(shared, end):
            total = add(total, load(net[first_row + features[index] * blocks]))
        store(layers[_FIRST], total)
        active = positive_lanes(total)
        while active:
            unit = index_of_lowest(active)
            weights = load(net[SECOND_WEIGHTS + block * LANES + unit])
            second = add_scaled(second, layers[_FIRST, unit], weights)
            active &= active - 1
    store(layers[_SECOND], second)


@tiny
def evaluate(net: Floats, features: Ints, count: int, layers: Floats) -> None:
    begin(net, features, count, layers)
    finish(net, features, count, count, layers)


@inner
def output(net: Floats, head: int, layers: Floats) -> float:
    """For the input that was last finished."""
    total, weights, second = net[HEADER, head], net[HEADS + head], layers[_SECOND]
    for unit in range(LANES):
        total += max(second[unit], _ZERO) * weights[unit]
    return float(total)


@tiny
def sigmoid(logit: float) -> float:
    return 1 / (1 + math.exp(-min(max(logit, -30.0), 30.0)))
