"""Plays hands of the model against itself, and works out how its weights should change.

The policy learns by policy gradient. The value network sees every hand, which takes the luck of the
deal out of each move's credit; the policy itself never sees a hidden card.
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
    net: Floats, slope: Floats, layers: Floats, main: float, draw: float, out: Floats
) -> None:
    """Pushes the outputs by `main` and `draw`. Leaves the push on the first layer in `out`."""
    first, second = layers[FIRST], layers[SECOND]
    slope[DRAW_AND_OFFSETS, SECOND_WIDTH] += main
    slope[DRAW_AND_OFFSETS, SECOND_WIDTH + 1] += draw
    for below in range(WIDTH):
        out[below] = 0
    for unit in range(SECOND_WIDTH):
        if second[unit] > 0:
            slope[BIASES_AND_MAIN, SECOND_WIDTH + unit] += main * second[unit]
            slope[DRAW_AND_OFFSETS, unit] += draw * second[unit]
            push = np.float32(
                main * net[BIASES_AND_MAIN, SECOND_WIDTH + unit]
                + draw * net[DRAW_AND_OFFSETS, unit]
            )
            slope[BIASES_AND_MAIN, unit] += push
            row, row_slope = net[SECOND_LAYER + unit], slope[SECOND_LAYER + unit]
            for below in range(WIDTH):
                row_slope[below] += push * first[below]
            for below in range(WIDTH):
                out[below] += push * row[below]
    for below in range(WIDTH):
        out[below] = out[below] if first[below] > 0 else 0


@inner
def _spread(slope: Floats, features: Ints, start: int, end: int, push: Floats) -> None:
    for feature in range(start, end):
        row = slope[features[feature]]
        for unit in range(WIDTH):
            row[unit] += push[unit]


@inner
def _teach_policy(
    net: Floats,
    slope: Floats,
    state: Ints,
    moves: Ints,
    chances: Floats,
    chosen: int,
    advantage: float,
    curiosity: float,
    scratch: Scratch,
    pushes: Floats,
) -> float:
    seat, features = at(state, s.TURN), scratch.features
    entropy = 0.0
    for chance in chances:
        entropy -= chance * math.log(chance + 1e-20)
    cursor = view_features(features, state, seat)
    network.begin(net, features, cursor[0], scratch.layers)
    for unit in range(WIDTH):
        pushes[1, unit] = 0
    for index, chance in enumerate(chances):
        push = advantage * ((index == chosen) - chance)
        push -= curiosity * chance * (math.log(chance + 1e-20) + entropy)
        if abs(push) > _NEGLIGIBLE:
            end = move_features(features, cursor, state, seat, int(moves[index]))
            network.finish(net, features, cursor[0], end, scratch.layers)
            _backward(net, slope, scratch.layers, push, 0.0, pushes[0])
            _spread(slope, features, cursor[0], end, pushes[0])
            for unit in range(WIDTH):
                pushes[1, unit] += pushes[0, unit]
    _spread(slope, features, 0, cursor[0], pushes[1])
    return entropy


@inner
def _teach_hunch(
    model: Floats, slope: Floats, state: Ints, target: float, scratch: Scratch, pushes: Floats
) -> None:
    seat = s.seat_after(state, at(state, s.TURN), max(0, random_below(scratch.rng, 8) - 4))
    miss = (1 - target if seat & 1 else target) - policy.hunch(model, state, seat, scratch)
    cursor = view_features(scratch.features, state, seat)
    end = move_features(scratch.features, cursor, state, seat, NO_MOVE)
    _backward(model[network.HUNCH], slope, scratch.layers, miss, 0.0, pushes[0])
    _spread(slope, scratch.features, 0, end, pushes[0])


@entry
def learn_from_hands(
    model: Floats, slopes: Floats, opening: Ints, hands: int, curiosity: float, scratch: Scratch
) -> tuple[int, float]:
    """Adds to `slopes`. Returns how many decisions there were, and their total entropy."""
    states = np.zeros((_LONGEST_HAND, s.STATE_SIZE), np.int64)
    moves = np.zeros((_LONGEST_HAND, s.MOST_MOVES), np.int64)
    chances = np.zeros((_LONGEST_HAND, s.MOST_MOVES), np.float32)
    found, chosen = np.zeros(_LONGEST_HAND, np.int64), np.zeros(_LONGEST_HAND, np.int64)
    pushes = np.zeros((2, WIDTH), np.float32)
    decisions, entropy = 0, 0.0
    for _ in range(hands):
        s.copy_state(opening, states[0])
        _deal(states[0], scratch.rng)
        length = 0
        while states[length, s.RESULT] == s.PLAYING and not is_endgame(states[length]):
            found[length] = policy.weigh_moves(model, states[length], scratch)
            luck = random_below(scratch.rng, 1 << 24) / (1 << 24)
            chosen[length] = 0
            for index in range(found[length]):
                moves[length, index] = scratch.moves[index]
                chances[length, index] = scratch.scores[index]
                if luck >= 0:
                    chosen[length] = index
                luck -= scratch.scores[index]
            s.copy_state(states[length], states[length + 1])
            s.play(states[length + 1], moves[length, chosen[length]])
            length += 1

        target, draw_target = policy.value(model, states[length], scratch)
        for step in range(length - 1, -1, -1):
            state = states[step]
            guess, draw_guess = policy.value(model, state, scratch)
            miss = (target - guess) * (-1 if state[s.TURN] & 1 else 1)
            net, slope = model[network.VALUE], slopes[network.VALUE]
            _backward(net, slope, scratch.layers, miss, draw_target - draw_guess, pushes[0])
            _spread(slope, scratch.features, 0, true_features(scratch.features, state), pushes[0])
            if step % 2 == length % 2:
                _teach_hunch(model, slopes[network.HUNCH], state, target, scratch, pushes)
            if found[step] > 1:
                decisions += 1
                entropy += _teach_policy(
                    model[network.POLICY],
                    slopes[network.POLICY],
                    state,
                    moves[step],
                    chances[step, : found[step]],
                    int(chosen[step]),
                    miss,
                    curiosity,
                    scratch,
                    pushes,
                )
            target = guess + _TRACE_DECAY * (target - guess)
            draw_target = draw_guess + _TRACE_DECAY * (draw_target - draw_guess)
    return decisions, entropy


@entry
def adam_step(weights: Floats, slopes: Floats, mean: Floats, square: Floats, rate: float) -> None:
    """On flat arrays. Clears `slopes`."""
    for index in range(len(weights)):
        slope = slopes[index]
        mean[index] = mean[index] * np.float32(0.9) + slope * np.float32(0.1) + np.float32(1e-20)
        square[index] = square[index] * np.float32(0.998) + slope * slope * np.float32(0.002)
        step = mean[index] / (np.sqrt(square[index]) + np.float32(1e-3))
        weights[index] += np.float32(rate) * step
        slopes[index] = 0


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
                s.play(state, policy.favourite_move(model, state, scratch))
        won += 1 - state[s.RESULT] / 2 if hand & 1 else state[s.RESULT] / 2
    return won / hands
