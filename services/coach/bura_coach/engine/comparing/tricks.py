"""Playing only the trick in progress, to see what a move does to it."""

import numpy as np

from bura_coach.engine.kernel import state as s
from bura_coach.engine.kernel.jit import Floats, Ints, entry
from bura_coach.engine.kernel.policy import likeliest_move
from bura_coach.engine.kernel.scratch import Scratch


@entry
def finish_trick(net: Floats, deals: Ints, move: int, scratch: Scratch) -> tuple[Ints, Ints]:
    """By deal: the state after the draw or a bura, and by seat the cards laid from `move` on."""
    ends, laid = np.zeros(deals.shape, np.int64), np.zeros((len(deals), 4), np.int64)
    for row in range(len(deals)):
        state, played = ends[row], move
        s.copy_state(deals[row], state)
        while True:
            laid[row, state[s.TURN]] |= played & s.CARDS_MASK
            s.play(state, played)
            if state[s.RESULT] != s.PLAYING or not state[s.WINNING]:
                break
            played = likeliest_move(net, state, scratch)
    return ends, laid
