"""Hands between sides of any level, among whom the coach's chances must hold."""

import math

import numpy as np

from bura_coach.engine.kernel import state as s
from bura_coach.engine.kernel.bits import random_below, random_fraction
from bura_coach.engine.kernel.calls import log_odds
from bura_coach.engine.kernel.endgame import is_endgame
from bura_coach.engine.kernel.jit import Doubles, Floats, Ints, entry, inner
from bura_coach.engine.kernel.network import Networks, sigmoid
from bura_coach.engine.kernel.policy import critic_value, move_probabilities, view_value
from bura_coach.engine.kernel.scratch import Scratch
from bura_coach.engine.playing.player import STYLES
from bura_rules.variants import Variant
from tools.training.dealing import LONGEST_HAND, deal


def level_temperatures(variant: Variant) -> Doubles:
    return np.array([style.temperature_in(variant) for style in STYLES.values()])


@inner
def _level_move(net: Floats, state: Ints, temperature: float, scratch: Scratch) -> int:
    best, best_key = 0, -1e30
    for index in range(move_probabilities(net, state, scratch)):
        noise = -math.log(-math.log(random_fraction(scratch.rng)))
        key = scratch.advantages[index] + temperature * noise
        if key > best_key:
            best, best_key = index, key
    return int(scratch.moves[best])


@inner
def random_levels(temperatures: Doubles, rng: Ints) -> tuple[float, float]:
    """By side, the temperature at which it picks its cards."""
    first, second = random_below(rng, len(temperatures)), random_below(rng, len(temperatures))
    return temperatures[first], temperatures[second]


@inner
def play_hand(
    nets: Networks,
    slope: float,
    levels: tuple[float, float],
    openings: Ints,
    states: Ints,
    chances: Doubles,
    scratch: Scratch,
) -> int:
    """Returns its length. `chances` gets each seat's before each play, and then side 0's result."""
    deal(openings, states[0], scratch.rng)
    length = 0
    while states[length, s.RESULT] == s.PLAYING and not is_endgame(states[length]):
        state = states[length]
        for seat in range(state[s.SEATS]):
            chance = view_value(nets.view_value, state, seat, scratch)[0]
            chances[length, seat] = sigmoid(slope * log_odds(chance))
        move = _level_move(nets.moves, state, levels[state[s.TURN] & 1], scratch)
        length += 1
        s.copy_state(state, states[length])
        s.play(states[length], move)
    chances[length, 0] = critic_value(nets.critic, states[length], scratch)[0]
    return length


@entry
def chances_and_results(
    nets: Networks, temperatures: Doubles, openings: Ints, hands: int, scratch: Scratch
) -> Doubles:
    """A row for each play and each of two seats: the view network's chance, and how it ended."""
    states, chances = np.zeros((LONGEST_HAND, s.STATE_SIZE), np.int64), np.zeros((LONGEST_HAND, 4))
    rows, written = np.zeros((hands * LONGEST_HAND * 2, 2)), 0
    for _ in range(hands):
        levels = random_levels(temperatures, scratch.rng)
        length = play_hand(nets, 1.0, levels, openings, states, chances, scratch)
        for step in range(length):
            for seat in range(2):
                rows[written, 0] = chances[step, seat]
                rows[written, 1] = 1 - chances[length, 0] if seat else chances[length, 0]
                written += 1
    return rows[:written]
