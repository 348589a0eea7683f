"""Trying moves on sampled deals. Every move meets the same deals and the same stock order."""

import numpy as np

from bura_coach.engine.kernel import state as s
from bura_coach.engine.kernel.bits import cheapest_cover
from bura_coach.engine.kernel.greedy import greedy_move, greedy_playout, least_points
from bura_coach.engine.kernel.jit import Doubles, Floats, Ints, entry
from bura_coach.engine.kernel.policy import move_probabilities, playout, view_value
from bura_coach.engine.kernel.scratch import Scratch

WAIT = -1
"""In place of a move, when it is another seat's turn."""


@entry
def try_with_model(
    model: Floats, deals: Ints, moves: Ints, tricks_ahead: int, scratch: Scratch
) -> Doubles:
    """By deal and move: side 0's chance, and that of a draw."""
    results, state = np.zeros((len(deals), len(moves), 2)), np.zeros(s.STATE_SIZE, np.int64)
    for row in range(len(deals)):
        s.shuffle_stock(deals[row], scratch.rng)
        for column in range(len(moves)):
            s.copy_state(deals[row], state)
            if moves[column] != WAIT:
                s.play(state, moves[column])
            chance, draw = playout(model, state, deals[row, s.TRICKS] + tricks_ahead, scratch)
            results[row, column, 0], results[row, column, 1] = chance, draw
    return results


@entry
def try_with_greedy(deals: Ints, moves: Ints, scratch: Scratch) -> Doubles:
    """By move: side 0's share of the deals."""
    shares, state = np.zeros(len(moves)), np.zeros(s.STATE_SIZE, np.int64)
    for row in range(len(deals)):
        s.shuffle_stock(deals[row], scratch.rng)
        for column in range(len(moves)):
            s.copy_state(deals[row], state)
            if moves[column] != WAIT:
                s.play(state, moves[column])
            shares[column] += greedy_playout(state) / (2 * len(deals))
    return shares


@entry
def evaluate_view(
    model: Floats, state: Ints, seat: int, scratch: Scratch
) -> tuple[int, float, int]:
    """With no search: how many moves the policy left in `scratch`, the seat's chance, and the
    fewest points that its pile can hold."""
    found = move_probabilities(model, state, scratch) if state[s.TURN] == seat else 0
    return found, view_value(model, state, seat, scratch), least_points(state, seat)


@entry
def greedy_choice(state: Ints) -> int:
    return greedy_move(state)


@entry
def chance_of_cover(deals: Ints, weights: Doubles, seats: int, target: int) -> float:
    """The weight of the deals in which one of `seats`, a bit mask, can cover `target`."""
    total = 0.0
    for row in range(len(deals)):
        for seat in range(4):
            cards = deals[row, s.HAND + seat] | deals[row, s.LAID + seat]
            if seats >> seat & 1 and cheapest_cover(cards, target):
                total += weights[row]
                break
    return total


@entry
def pile_points(deals: Ints, side: int) -> Ints:
    totals = np.zeros(len(deals), np.int64)
    for row in range(len(deals)):
        totals[row] = s.true_points(deals[row], side)
    return totals
