"""Playing only the trick in progress, to see what a move does to it."""

import numpy as np

from bura_coach.engine.kernel import state as s
from bura_coach.engine.kernel.jit import Doubles, Floats, Ints, entry, inner
from bura_coach.engine.kernel.policy import move_probabilities
from bura_coach.engine.kernel.scratch import Scratch


@inner
def _move_at(net: Floats, state: Ints, mark: float, scratch: Scratch) -> int:
    """The policy's move at that point from 0 to 1. Always taking its likeliest would tell a near
    choice of the other side's as a certainty."""
    last = move_probabilities(net, state, scratch) - 1
    for index in range(last):
        mark -= scratch.probabilities[index]
        if mark < 0:
            return int(scratch.moves[index])
    return int(scratch.moves[last])


@entry
def finish_trick(
    net: Floats, deals: Ints, marks: Doubles, move: int, scratch: Scratch
) -> tuple[Ints, Ints]:
    """By deal: the state after the draw or a bura, and by seat the cards laid from `move` on.

    `marks` are random, by deal and seat.
    """
    ends, laid = np.zeros(deals.shape, np.int64), np.zeros((len(deals), 4), np.int64)
    for row in range(len(deals)):
        state, played = ends[row], move
        s.copy_state(deals[row], state)
        while True:
            laid[row, state[s.TURN]] |= played & s.CARDS_MASK
            s.play(state, played)
            if state[s.RESULT] != s.PLAYING or not state[s.WINNING]:
                break
            played = _move_at(net, state, marks[row, state[s.TURN]], scratch)
    return ends, laid
