"""Terms, actions and rewards for tests of the learning environments."""

import numpy as np

from bura_coach.env import ACTION_COUNT, Action

_LIKING = np.ones(ACTION_COUNT)
_LIKING[[Action.RAISE, Action.FOLD, Action.DECLARE]] = 0.1
_LIKING[[Action.MALYUTKA, Action.BURA]] = 10


def terms_of(rules):
    return rules._asdict() | {"variant": rules.variant.name}


def varied_actions(masks, rng):
    """Legal ones that let most hands run to their ends, and seldom pass up a rare move."""
    return (masks * _LIKING / rng.exponential(size=masks.shape)).argmax(axis=-1)


def rewards_at(match, whole_match):
    """By seat, or None while the episode goes on."""
    if not (match.is_over if whole_match else match.hand.outcome):
        return None
    winner = match.winner if whole_match else match.hand.outcome.winner
    prize = 0 if winner is None else 1 if whole_match else match.hand.stakes.stake
    return [prize if seat % 2 == winner else -prize for seat in range(match.rules.variant.seats)]
