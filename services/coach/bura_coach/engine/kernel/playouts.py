"""Trying moves on sampled deals. Every move meets the same deals and the same stock order."""

import numpy as np

from bura_coach.engine.kernel import state as s
from bura_coach.engine.kernel.bits import cheapest_cover
from bura_coach.engine.kernel.greedy import greedy_move, greedy_playout
from bura_coach.engine.kernel.jit import Doubles, Ints, entry
from bura_coach.engine.kernel.network import Networks
from bura_coach.engine.kernel.piles import least_points, most_points
from bura_coach.engine.kernel.policy import move_probabilities, playout, view_value
from bura_coach.engine.kernel.scratch import Scratch

WAIT = -1
"""In place of a move, when it is another seat's turn."""


def try_with_networks(
    nets: Networks, deals: Ints, moves: Ints, tricks_ahead: int, scratch: Scratch
) -> Doubles:
    """As `try_as_dealt`, with each deal's stock shuffled in place."""
    _shuffle_stocks(deals, scratch.rng)
    return try_as_dealt(nets, deals, moves, tricks_ahead, scratch)


@entry
def _shuffle_stocks(deals: Ints, rng: Ints) -> None:
    for row in range(len(deals)):
        s.shuffle_stock(deals[row], rng)


@entry
def try_as_dealt(
    nets: Networks, deals: Ints, moves: Ints, tricks_ahead: int, scratch: Scratch
) -> Doubles:
    """By deal and move: side 0's chance, and that of a draw."""
    results, state = np.zeros((len(deals), len(moves), 2)), np.zeros(s.STATE_SIZE, np.int64)
    for row in range(len(deals)):
        for column in range(len(moves)):
            s.copy_state(deals[row], state)
            if moves[column] != WAIT:
                s.play(state, moves[column])
            chance, draw = playout(nets, state, deals[row, s.TRICKS] + tricks_ahead, scratch)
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
    nets: Networks, state: Ints, seat: int, scratch: Scratch
) -> tuple[int, float, float, int, int]:
    """With no search: how many moves the policy left in `scratch`, the seat's chance to win and to
    draw, and the fewest and most points that its pile can hold."""
    found = move_probabilities(nets.moves, state, scratch) if state[s.TURN] == seat else 0
    win, draw = view_value(nets.view_value, state, seat, scratch)
    return found, win, draw, least_points(state, seat), most_points(state, seat)


@entry
def greedy_choice(state: Ints) -> int:
    return greedy_move(state)


@entry
def can_cover(cards: int, target: int) -> bool:
    return cheapest_cover(cards, target) != 0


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
