"""A small network over binary features: two hidden layers, and two outputs.

Its weights are rows of one array: one for each feature, one for each unit of the second layer,
and two for that layer's biases and the outputs.
"""

import math

import numpy as np

from bura_coach.engine.kernel.jit import Floats, Ints, inner, tiny

FEATURES = 1088
WIDTH = 64
SECOND_WIDTH = WIDTH // 2
SECOND_LAYER = FEATURES
BIASES_AND_MAIN = SECOND_LAYER + SECOND_WIDTH
DRAW_AND_OFFSETS = BIASES_AND_MAIN + 1
ROWS = DRAW_AND_OFFSETS + 1

# A variant's model is three such networks.
POLICY, VALUE, VIEW_VALUE = range(3)

# Rows of `layers`.
SHARED, FIRST, SECOND = range(3)

ZERO = np.float32(0)


@tiny
def _add_rows(net: Floats, features: Ints, start: int, end: int, total: Floats) -> None:
    for feature in range(start, end):
        row = net[features[feature]]
        for unit in range(WIDTH):
            total[unit] += row[unit]


@inner
def begin(net: Floats, features: Ints, shared: int, layers: Floats) -> None:
    """Sums the first `shared` features, which all the moves of a position have in common."""
    total = layers[SHARED]
    for unit in range(WIDTH):
        total[unit] = 0
    _add_rows(net, features, 0, shared, total)


@inner
def finish(net: Floats, features: Ints, shared: int, end: int, layers: Floats) -> float:
    """Adds the features from `shared` to `end`, and returns the main output."""
    first, second, last = layers[FIRST], layers[SECOND], net[BIASES_AND_MAIN]
    for unit in range(WIDTH):
        first[unit] = layers[SHARED, unit]
    _add_rows(net, features, shared, end, first)
    for unit in range(WIDTH):
        first[unit] = max(first[unit], ZERO)
    output = net[DRAW_AND_OFFSETS, SECOND_WIDTH]
    for unit in range(SECOND_WIDTH):
        total, row = last[unit], net[SECOND_LAYER + unit]
        for below in range(WIDTH):
            total += row[below] * first[below]
        second[unit] = max(total, ZERO)
        output += second[unit] * last[SECOND_WIDTH + unit]
    return float(output)


@inner
def draw_output(net: Floats, layers: Floats) -> float:
    """The other output, for the position that `finish` last saw."""
    output = net[DRAW_AND_OFFSETS, SECOND_WIDTH + 1]
    for unit in range(SECOND_WIDTH):
        output += layers[SECOND, unit] * net[DRAW_AND_OFFSETS, unit]
    return float(output)


@tiny
def sigmoid(output: float) -> float:
    return 1 / (1 + math.exp(-min(max(output, -30.0), 30.0)))
