"""Hands of the networks against themselves, as examples for the networks of the cards.

The critic sees every hand, and values a few moves at each decision on the same deal. That takes the
luck of the deal out of their comparison; the policy itself never sees a hidden card. No example is
chosen by what happens later in its hand.
"""

import math
from typing import NamedTuple

import numpy as np

from bura_coach.engine.kernel import state as s
from bura_coach.engine.kernel.bits import random_below, random_fraction
from bura_coach.engine.kernel.endgame import is_endgame
from bura_coach.engine.kernel.features.critic import critic_features
from bura_coach.engine.kernel.features.view import move_features, view_features
from bura_coach.engine.kernel.jit import Floats, Ints, entry, inner
from bura_coach.engine.kernel.network import Networks
from bura_coach.engine.kernel.policy import (
    critic_value,
    likeliest_move,
    move_probabilities,
    own_view_features,
)
from bura_coach.engine.kernel.scratch import Scratch
from bura_coach.engine.kernel.state import at
from tools.training.dealing import LONGEST_HAND, deal, sample
from tools.training.examples import Examples, add_example

CANDIDATES = 4
"""The moves valued at a decision. The first is the one that was made."""

# Targets.
WIN, DRAW = range(2)
VALUE, IS_MOVE = range(2)
TD_ERROR = 0

_TRACE_DECAY = 0.75
_VIEW_SHARE = 0.6
_CANDIDATE_TEMPERATURE = 2.5


class Batch(NamedTuple):
    decisions: Examples
    """The view, and the TD_ERROR of the critic's value for the move that was made."""
    candidates: Examples
    """`CANDIDATES` for each decision: the move, its VALUE, and whether it IS_MOVE or padding."""
    positions: Examples
    """For the critic, with the lambda-returns of a WIN and a DRAW."""
    views: Examples

    @classmethod
    def with_room_for(cls, hands: int) -> "Batch":
        rows = hands * LONGEST_HAND
        return cls(*(Examples.with_room_for(rows * each) for each in (1, CANDIDATES, 1, 1)))


@inner
def _next_candidate(keys: Floats, found: int) -> int:
    best = 0
    for index in range(found):
        if keys[index] > keys[best]:
            best = index
    keys[best] = -1e30
    return best


@inner
def _decide(
    nets: Networks, state: Ints, after: Ints, values: Floats, batch: Batch, scratch: Scratch
) -> int:
    """Makes a move into `after`, and returns the row of its decision, or -1 if it was forced.

    `values` gets side 0's value and the chance of a draw after it, then their means over moves.
    """
    seat, keys, features = at(state, s.TURN), scratch.advantages, scratch.features
    found = move_probabilities(nets.moves, state, scratch)
    made = sample(scratch.probabilities, found, scratch.rng)
    for index in range(found):  # The Gumbel trick samples the others without replacement.
        noise = -math.log(-math.log(random_fraction(scratch.rng)))
        keys[index] = math.log(scratch.probabilities[index]) / _CANDIDATE_TEMPERATURE + noise
    keys[made] = 1e30
    decision, shared, first = -1, 0, int(batch.candidates.size[0])
    if found > 1:
        shared = view_features(features, state, seat)[0]
        decision = add_example(batch.decisions, features, 0, shared)
    weight = values[2] = values[3] = 0.0
    for slot in range(CANDIDATES if found > 1 else 1):
        if slot >= found:
            add_example(batch.candidates, features, 0, 0)
            continue
        index = _next_candidate(keys, found)
        move, probability = int(scratch.moves[index]), scratch.probabilities[index]
        s.copy_state(state, after)
        s.play(after, move)
        win, draw = critic_value(nets.critic, after, scratch)
        if slot == 0:
            values[0], values[1] = win, draw
        weight += probability
        values[2] += probability * win
        values[3] += probability * draw
        if found > 1:
            add_example(
                batch.candidates, features, 0, move_features(features, 0, state, seat, move)[0]
            )
            batch.candidates.targets[first + slot, VALUE] = 1 - win if seat & 1 else win
            batch.candidates.targets[first + slot, IS_MOVE] = 1
    values[2] /= weight
    values[3] /= weight
    s.copy_state(state, after)
    s.play(after, int(scratch.moves[made]))
    return decision


@inner
def _add_returns(state: Ints, win: float, draw: float, batch: Batch, scratch: Scratch) -> None:
    seat, features = at(state, s.TURN), scratch.features
    row = add_example(batch.positions, features, 0, critic_features(features, state)[0])
    batch.positions.targets[row, WIN] = 1 - win if seat & 1 else win
    batch.positions.targets[row, DRAW] = draw
    if random_fraction(scratch.rng) < _VIEW_SHARE:
        seat = s.seat_after(state, seat, max(0, random_below(scratch.rng, 7) - 3))
        row = add_example(batch.views, features, 0, own_view_features(features, state, seat))
        batch.views.targets[row, WIN] = 1 - win if seat & 1 else win
        batch.views.targets[row, DRAW] = draw


@entry
def play_hands(
    nets: Networks, rival: Floats, openings: Ints, hands: int, batch: Batch, scratch: Scratch
) -> None:
    """If `rival` is a network and not empty, it plays one side, and only the other side learns."""
    states = np.zeros((LONGEST_HAND, s.STATE_SIZE), np.int64)
    values, decisions = np.zeros((LONGEST_HAND, 4), np.float32), np.zeros(LONGEST_HAND, np.int64)
    for hand in range(hands):
        deal(openings, states[0], scratch.rng)
        length = 0
        while states[length, s.RESULT] == s.PLAYING and not is_endgame(states[length]):
            state, after = states[length], states[length + 1]
            if len(rival) and (state[s.TURN] + hand) & 1:
                found = move_probabilities(rival, state, scratch)
                s.copy_state(state, after)
                s.play(after, scratch.moves[sample(scratch.probabilities, found, scratch.rng)])
                win, draw = critic_value(nets.critic, after, scratch)
                values[length, 0] = values[length, 2] = win
                values[length, 1] = values[length, 3] = draw
                decisions[length] = -1
            else:
                decisions[length] = _decide(nets, state, after, values[length], batch, scratch)
            length += 1

        win, draw = float(values[length - 1, 0]), float(values[length - 1, 1])
        for step in range(length - 1, -1, -1):
            error, draw_error = win - values[step, 0], draw - values[step, 1]
            if decisions[step] >= 0:
                own_error = -error if states[step, s.TURN] & 1 else error
                batch.decisions.targets[decisions[step], TD_ERROR] = own_error
            win = values[step, 2] + _TRACE_DECAY * error
            draw = values[step, 3] + _TRACE_DECAY * draw_error
            _add_returns(states[step], win, draw, batch, scratch)


@entry
def duplicate_shares(
    nets: Networks, rival: Floats, rival_samples: bool, openings: Ints, deals: int, scratch: Scratch
) -> Floats:
    """By deal, played from both sides with no search: the share won against the `rival` policy."""
    dealt, state = np.zeros((2, s.STATE_SIZE), np.int64)
    shares = np.zeros(deals, np.float32)
    for number in range(deals):
        deal(openings, dealt, scratch.rng)
        for side in range(2):
            s.copy_state(dealt, state)
            while state[s.RESULT] == s.PLAYING and not is_endgame(state):
                if state[s.TURN] & 1 == side:
                    s.play(state, likeliest_move(nets.moves, state, scratch))
                elif rival_samples:
                    found = move_probabilities(rival, state, scratch)
                    s.play(state, scratch.moves[sample(scratch.probabilities, found, scratch.rng)])
                else:
                    s.play(state, likeliest_move(rival, state, scratch))
            win = critic_value(nets.critic, state, scratch)[0]
            shares[number] += (1 - win if side else win) / 2
    return shares
