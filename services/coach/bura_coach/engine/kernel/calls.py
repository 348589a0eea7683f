"""The game of calls, which is played on top of the cards with one's chance as the hidden hand.

Its network has three heads. EVIDENCE is what the calls made, and those not made, add to the
log-odds of winning the hand. RAISING is what a raise gains over playing on or accepting, and
ACCEPTING what accepting gains over folding, beyond the plain sum. Both are in match equity, as a
share of what rides on the hand. Choosing by a softmax of such gains is a regularised equilibrium,
in which bluffs are made just as often as they pay.
"""

import math

import numpy as np

from bura_coach.engine.kernel import network
from bura_coach.engine.kernel import state as s
from bura_coach.engine.kernel.bits import points
from bura_coach.engine.kernel.features.groups import put, put_if, put_points, put_table
from bura_coach.engine.kernel.jit import Doubles, Floats, Ints, entry, inner, tiny
from bura_coach.engine.kernel.network import Networks, output, sigmoid
from bura_coach.engine.kernel.policy import view_value
from bura_coach.engine.kernel.scratch import Scratch
from bura_coach.engine.kernel.state import at
from bura_rules.stakes import TOP_STAKE

ROWS = 512

# The calls so far.
CALLED, CALLER, UNANSWERED, TRICKS_AT_CALL, COUNTERED, CALLS_SIZE = range(6)
NOBODY = -1

# Rows of `equities`: by stake, the seat's match equity after the hand. Stake 0 is a draw.
WON, LOST = range(2)

PLAY_ON, RAISE, FOLD = range(3)
"""To accept is to play on."""

TEMPERATURE = 0.01
"""Of the softmax by which `strong` chooses."""

CLOSED = -1e9
_NOTHING = 1e-9


@tiny
def swing(equities: Doubles, stake: int) -> float:
    return max(float(equities[WON, stake] - equities[LOST, stake]), _NOTHING)


@tiny
def _gain(equities: Doubles, stake: int) -> float:
    """Of the swing at `stake`, the share that winning has over winning one less."""
    if not 1 < stake <= TOP_STAKE:
        return 0.0
    return float(equities[WON, stake] - equities[WON, stake - 1]) / swing(equities, stake)


@tiny
def take_point(equities: Doubles, stake: int) -> float:
    """The chance at which playing the hand out at `stake` is worth as much as folding."""
    if not 1 < stake <= TOP_STAKE:
        return 0.0
    return float(equities[LOST, stake - 1] - equities[LOST, stake]) / swing(equities, stake)


@tiny
def log_odds(chance: float) -> float:
    chance = min(max(chance, 1e-4), 1 - 1e-4)
    return math.log(chance / (1 - chance))


@inner
def call_features(
    features: Ints, state: Ints, seat: int, chance: float, calls: Ints, equities: Doubles
) -> int:
    side, called, is_called = seat & 1, int(calls[CALLED]), calls[CALLER] != NOBODY
    ours, theirs = at(state, s.SHOWN_POINTS + side), at(state, s.SHOWN_POINTS + 1 - side)
    caller = s.seat_after(state, int(calls[CALLER]), -seat) + 1 if is_called else 0
    cursor = put_table(features, state, seat)
    cursor = put_points(features, cursor, ours, state)
    cursor = put_points(features, cursor, theirs, state)
    cursor = put(features, cursor, (ours - theirs + 63) // 6, 21)
    cursor = put(features, cursor, at(state, s.UNSEEN_IN_PILE + side), 7)
    cursor = put(features, cursor, at(state, s.UNSEEN_IN_PILE + 1 - side), 7)
    cursor = put(features, cursor, points(at(state, s.SHOWN)) // 10, 12)
    cursor = put(features, cursor, int(chance * 50), 50)
    cursor = put(features, cursor, int(chance * 10), 10)
    cursor = put(features, cursor, int(log_odds(chance) * 1.5 + 10), 20)
    cursor = put(features, cursor, caller * 2 + int(calls[UNANSWERED]), 10)
    cursor = put(features, cursor, (called - 1) * 2 + int(calls[COUNTERED]), 2 * TOP_STAKE)
    since = at(state, s.TRICKS) - int(calls[TRICKS_AT_CALL])
    cursor = put_if(features, cursor, is_called, min(since, 4) * 2 + (caller & 1), 10)
    for stake in range(called, called + 3):
        cursor = put(features, cursor, math.ceil(_gain(equities, stake) * 25), 15)
        cursor = put(features, cursor, math.ceil(take_point(equities, stake) * 25), 15)
    return cursor[0]


@inner
def weigh_calls(
    net: Floats,
    state: Ints,
    seat: int,
    chance: float,
    calls: Ints,
    equities: Doubles,
    scratch: Scratch,
) -> tuple[float, float, float]:
    """The evidence, and what raising and folding gain over playing on, or `CLOSED`."""
    layers, called = scratch.layers, int(calls[CALLED])
    count = call_features(scratch.features, state, seat, chance, calls, equities)
    network.evaluate(net, scratch.features, count, layers)
    evidence = output(net, network.EVIDENCE, layers)
    raising, folding = output(net, network.RAISING, layers), CLOSED
    # Some choices are settled by the score alone, and the network is not asked.
    is_ours = calls[CALLER] != NOBODY and calls[CALLER] & 1 == seat & 1
    if is_ours or _gain(equities, called + 1) < _NOTHING:
        raising = CLOSED
    if calls[UNANSWERED] and take_point(equities, called) > _NOTHING:
        plain = sigmoid(log_odds(chance) + evidence) - take_point(equities, called)
        folding = -plain - output(net, network.ACCEPTING, layers)
    return evidence, raising, folding


@tiny
def is_free_raise(equities: Doubles, called: int) -> bool:
    """Losing the hand loses the match already, and winning it does not yet win the match."""
    return take_point(equities, called + 1) < _NOTHING < _gain(equities, called + 1)


@entry
def judge_calls(
    net: Floats,
    state: Ints,
    seat: int,
    chance: float,
    calls: Ints,
    equities: Doubles,
    scratch: Scratch,
) -> tuple[float, float, float, bool]:
    """As `weigh_calls`, and whether a raise is free."""
    evidence, raising, folding = weigh_calls(net, state, seat, chance, calls, equities, scratch)
    return evidence, raising, folding, is_free_raise(equities, int(calls[CALLED]))


@entry
def chances_of_answerer(
    nets: Networks, deals: Ints, seat: int, calls: Ints, equities: Doubles, scratch: Scratch
) -> Doubles:
    """By deal, the chance that `seat` would give itself from its own view, with the calls read."""
    chances = np.zeros(len(deals))
    for row in range(len(deals)):
        by_cards = view_value(nets.view_value, deals[row], seat, scratch)[0]
        evidence = weigh_calls(nets.calls, deals[row], seat, by_cards, calls, equities, scratch)[0]
        chances[row] = sigmoid(log_odds(by_cards) + evidence)
    return chances
