"""How far a hand has gone. The networks are at their best early, and the search late."""

import numpy as np

from bura_coach.engine.kernel import state as s
from bura_coach.engine.kernel.jit import Doubles, Ints
from bura_coach.engine.knowledge.beliefs import Beliefs
from bura_coach.engine.knowledge.info_set import InfoSet

_LAST_ROUNDS = 4
"""Cards in the stock."""
_PLAYING_ON_FROM = {"three-card": (8, 4), "five-card": (12, 8), "two-vs-two": (8, 4)}
"""The stock at which a chance is best measured after one trick, and after two."""
_MOST_LAYOUTS = 64
_MIXERS = np.random.default_rng(0).integers(2**62, size=s.STOCK - s.HAND)


def progress(info_set: InfoSet) -> float:
    """The share of the stock that has been drawn."""
    return 1 - info_set.hand.stock_size / info_set.view.rules.amended_variant.stock_size


def is_late(info_set: InfoSet) -> bool:
    return info_set.hand.stock_size <= _LAST_ROUNDS


def tricks_to_play(info_set: InfoSet) -> int:
    """Early on the critic judges well at once, and each trick played first only adds noise."""
    sizes = _PLAYING_ON_FROM[info_set.view.rules.variant.name]
    return sum(info_set.hand.stock_size <= size for size in sizes)


def few_layouts(info_set: InfoSet, beliefs: Beliefs) -> tuple[Ints, Doubles] | None:
    """Each way that the unseen cards can lie, with its weight, if there are few enough."""
    state, stock = info_set.state, info_set.hand.stock_size
    is_drawn_at_once = state[s.SEATS] == 2 and 2 * int(state[s.WINNING]).bit_count() >= stock
    if not is_late(info_set) or (stock > 2 and not is_drawn_at_once):
        return None
    keys = beliefs.deals[:, s.HAND : s.STOCK] @ _MIXERS
    _, firsts, which = np.unique(keys, return_index=True, return_inverse=True)
    # Of three cards drawn at once, one goes with the face-up trump and the order is nothing more.
    turns, hidden = max(1, stock - 1), slice(s.STOCK + 1, s.STOCK + stock)
    if len(firsts) * turns > _MOST_LAYOUTS or len(firsts) * 3 > len(keys):
        return None
    layouts = np.tile(beliefs.deals[firsts], (turns, 1, 1))
    for turn in range(1, turns):
        layouts[turn, :, hidden] = np.roll(layouts[0, :, hidden], turn, axis=1)
    return np.concatenate(layouts), np.tile(np.bincount(which, beliefs.weights) / turns, turns)
