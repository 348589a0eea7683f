"""Self-play, and the gradients that it gives.

The policy learns by policy gradient. The critic sees every hand, which takes the luck of the
deal out of each move's advantage; the policy itself never sees a hidden card.
"""

import math

import numpy as np

from bura_coach.engine.kernel import network, policy
from bura_coach.engine.kernel import state as s
from bura_coach.engine.kernel.bits import TRUMPS, random_below, random_cards
from bura_coach.engine.kernel.endgame import is_endgame
from bura_coach.engine.kernel.features import NO_MOVE, move_features, true_features, view_features
from bura_coach.engine.kernel.greedy import greedy_move
from bura_coach.engine.kernel.jit import Floats, Ints, entry, inner
from bura_coach.engine.kernel.network import (
    BIASES_AND_MAIN,
    DRAW_AND_OFFSETS,
    FIRST,
    SECOND,
    SECOND_LAYER,
    SECOND_WIDTH,
    WIDTH,
)
from bura_coach.engine.kernel.scratch import Scratch
from bura_coach.engine.kernel.state import at

_LONGEST_HAND = 64
_TRACE_DECAY = 0.75
_NEGLIGIBLE = 1e-5


@inner
def _deal(state: Ints, rng: Ints) -> None:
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
def _backward(
    net: Floats, gradient: Floats, layers: Floats, main: float, draw: float, out: Floats
) -> None:
    """Backpropagates the outputs' deltas, `main` and `draw`. Leaves the first layer's in `out`."""
    first, second = layers[FIRST], layers[SECOND]
    gradient[DRAW_AND_OFFSETS, SECOND_WIDTH] += main
    gradient[DRAW_AND_OFFSETS, SECOND_WIDTH + 1] += draw
    for below in range(WIDTH):
        out[below] = 0
    for unit in range(SECOND_WIDTH):
        if second[unit] > 0:
            gradient[BIASES_AND_MAIN, SECOND_WIDTH + unit] += main * second[unit]
            gradient[DRAW_AND_OFFSETS, unit] += draw * second[unit]
            delta = np.float32(
                main * net[BIASES_AND_MAIN, SECOND_WIDTH + unit]
                + draw * net[DRAW_AND_OFFSETS, unit]
            )
            gradient[BIASES_AND_MAIN, unit] += delta
            row, row_gradient = net[SECOND_LAYER + unit], gradient[SECOND_LAYER + unit]
            for below in range(WIDTH):
                row_gradient[below] += delta * first[below]
            for below in range(WIDTH):
                out[below] += delta * row[below]
    for below in range(WIDTH):
        out[below] = out[below] if first[below] > 0 else 0


@inner
def _scatter_add(gradient: Floats, features: Ints, start: int, end: int, delta: Floats) -> None:
    for feature in range(start, end):
        row = gradient[features[feature]]
        for unit in range(WIDTH):
            row[unit] += delta[unit]


@inner
def _policy_gradient(
    net: Floats,
    gradient: Floats,
    state: Ints,
    moves: Ints,
    chances: Floats,
    chosen: int,
    advantage: float,
    entropy_bonus: float,
    scratch: Scratch,
    deltas: Floats,
) -> float:
    seat, features = at(state, s.TURN), scratch.features
    entropy = 0.0
    for chance in chances:
        entropy -= chance * math.log(chance + 1e-20)
    cursor = view_features(features, state, seat)
    network.begin(net, features, cursor[0], scratch.layers)
    for unit in range(WIDTH):
        deltas[1, unit] = 0
    for index, chance in enumerate(chances):
        delta = advantage * ((index == chosen) - chance)
        delta -= entropy_bonus * chance * (math.log(chance + 1e-20) + entropy)
        if abs(delta) > _NEGLIGIBLE:
            end = move_features(features, cursor, state, seat, int(moves[index]))
            network.finish(net, features, cursor[0], end, scratch.layers)
            _backward(net, gradient, scratch.layers, delta, 0.0, deltas[0])
            _scatter_add(gradient, features, cursor[0], end, deltas[0])
            for unit in range(WIDTH):
                deltas[1, unit] += deltas[0, unit]
    _scatter_add(gradient, features, 0, cursor[0], deltas[1])
    return entropy


@inner
def _view_value_gradient(
    model: Floats, gradient: Floats, state: Ints, target: float, scratch: Scratch, deltas: Floats
) -> None:
    seat = s.seat_after(state, at(state, s.TURN), max(0, random_below(scratch.rng, 8) - 4))
    error = (1 - target if seat & 1 else target) - policy.view_value(model, state, seat, scratch)
    cursor = view_features(scratch.features, state, seat)
    end = move_features(scratch.features, cursor, state, seat, NO_MOVE)
    _backward(model[network.VIEW_VALUE], gradient, scratch.layers, error, 0.0, deltas[0])
    _scatter_add(gradient, scratch.features, 0, end, deltas[0])


@entry
def accumulate_gradients(
    model: Floats,
    gradients: Floats,
    opening: Ints,
    hands: int,
    entropy_bonus: float,
    scratch: Scratch,
) -> tuple[int, float]:
    """Adds to `gradients`. Returns how many decisions there were, and their total entropy."""
    states = np.zeros((_LONGEST_HAND, s.STATE_SIZE), np.int64)
    moves = np.zeros((_LONGEST_HAND, s.MOST_MOVES), np.int64)
    chances = np.zeros((_LONGEST_HAND, s.MOST_MOVES), np.float32)
    found, chosen = np.zeros(_LONGEST_HAND, np.int64), np.zeros(_LONGEST_HAND, np.int64)
    deltas = np.zeros((2, WIDTH), np.float32)
    decisions, entropy = 0, 0.0
    for _ in range(hands):
        s.copy_state(opening, states[0])
        _deal(states[0], scratch.rng)
        length = 0
        while states[length, s.RESULT] == s.PLAYING and not is_endgame(states[length]):
            found[length] = policy.move_probabilities(model, states[length], scratch)
            roll = random_below(scratch.rng, 1 << 24) / (1 << 24)
            chosen[length] = 0
            for index in range(found[length]):
                moves[length, index] = scratch.moves[index]
                chances[length, index] = scratch.scores[index]
                if roll >= 0:
                    chosen[length] = index
                roll -= scratch.scores[index]
            s.copy_state(states[length], states[length + 1])
            s.play(states[length + 1], moves[length, chosen[length]])
            length += 1

        target, draw_target = policy.value(model, states[length], scratch)
        for step in range(length - 1, -1, -1):
            state = states[step]
            predicted, draw_predicted = policy.value(model, state, scratch)
            error = (target - predicted) * (-1 if state[s.TURN] & 1 else 1)
            net, gradient = model[network.VALUE], gradients[network.VALUE]
            _backward(net, gradient, scratch.layers, error, draw_target - draw_predicted, deltas[0])
            _scatter_add(
                gradient, scratch.features, 0, true_features(scratch.features, state), deltas[0]
            )
            if step % 2 == length % 2:
                _view_value_gradient(
                    model, gradients[network.VIEW_VALUE], state, target, scratch, deltas
                )
            if found[step] > 1:
                decisions += 1
                entropy += _policy_gradient(
                    model[network.POLICY],
                    gradients[network.POLICY],
                    state,
                    moves[step],
                    chances[step, : found[step]],
                    int(chosen[step]),
                    error,
                    entropy_bonus,
                    scratch,
                    deltas,
                )
            target = predicted + _TRACE_DECAY * (target - predicted)
            draw_target = draw_predicted + _TRACE_DECAY * (draw_target - draw_predicted)
    return decisions, entropy


@entry
def adam_step(
    weights: Floats, gradients: Floats, mean: Floats, square: Floats, rate: float
) -> None:
    """On flat arrays. Clears `gradients`."""
    for index in range(len(weights)):
        gradient = gradients[index]
        mean[index] = mean[index] * np.float32(0.9) + gradient * np.float32(0.1) + np.float32(1e-20)
        square[index] = square[index] * np.float32(0.998) + gradient * gradient * np.float32(0.002)
        step = mean[index] / (np.sqrt(square[index]) + np.float32(1e-3))
        weights[index] += np.float32(rate) * step
        gradients[index] = 0


@entry
def share_against_greedy(model: Floats, opening: Ints, hands: int, scratch: Scratch) -> float:
    """Of hands won by the policy alone, with no search: a gauge of progress, not a measurement."""
    state, won = opening.copy(), 0.0
    for hand in range(hands):
        s.copy_state(opening, state)
        _deal(state, scratch.rng)
        while state[s.RESULT] == s.PLAYING:
            if (state[s.TURN] + hand) & 1 or is_endgame(state):
                s.play(state, greedy_move(state))
            else:
                s.play(state, policy.likeliest_move(model, state, scratch))
        won += 1 - state[s.RESULT] / 2 if hand & 1 else state[s.RESULT] / 2
    return won / hands
