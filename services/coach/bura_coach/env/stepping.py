"""The compiled loops over a batch's games. They are cached apart from the coach's kernel."""

from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from bura_coach.engine.kernel import state as s
from bura_coach.engine.kernel.bits import random_below
from bura_coach.engine.kernel.jit import Floats, Function, Ints, cache_folder, entry
from bura_coach.env import layout
from bura_coach.env.games import Terms, act, seat_to_act, start_match
from bura_coach.env.observing import Masks, Observations, put_mask, put_observation

CACHE_FOLDER = cache_folder(Path(__file__).parent)
ALL_LEGAL = -1


def _entry(function: Function) -> Function:
    return entry(function, CACHE_FOLDER)


class Tables(NamedTuple):
    """The games of a batch. Only compiled code changes them, so each mask always fits its game."""

    games: Ints
    masks: Masks
    terms: Terms
    moves: Ints
    """Working memory."""

    @classmethod
    def of(cls, games: Ints, terms: Terms) -> "Tables":
        masks = np.zeros((len(games), layout.ACTION_COUNT), np.bool_)
        return cls(games, masks, terms, np.zeros(s.MOST_MOVES + 1, np.int64))


@_entry
def start(tables: Tables) -> None:
    games, masks, terms, moves = tables
    for row in range(len(games)):
        start_match(games[row], terms)
        put_mask(masks[row], games[row], seat_to_act(games[row]), terms, moves)


@_entry
def step(tables: Tables, actions: Ints, rewards: Floats, dones: NDArray[np.bool_]) -> int:
    """If any action is illegal, changes nothing and returns the first such row."""
    games, masks, terms, moves = tables
    for row in range(len(games)):
        if not (0 <= actions[row] < layout.ACTION_COUNT and masks[row, actions[row]]):
            return row
    for row in range(len(games)):
        game = games[row]
        dones[row], reward = act(game, actions[row], terms)
        for seat in range(rewards.shape[1]):
            rewards[row, seat] = -reward if seat & 1 else reward
        put_mask(masks[row], game, seat_to_act(game), terms, moves)
    return ALL_LEGAL


@_entry
def observe(tables: Tables, observations: Observations, seats: Ints) -> None:
    for row in range(len(tables.games)):
        game = tables.games[row]
        seats[row] = seat_to_act(game)
        put_observation(observations[row], game, seats[row], tables.terms)


@_entry
def choose_at_random(masks: Masks, rng: Ints, actions: Ints) -> None:
    legal = np.zeros(layout.ACTION_COUNT, np.int64)
    for row in range(len(masks)):
        found = 0
        for action in range(layout.ACTION_COUNT):
            legal[found] = action
            found += masks[row, action]
        actions[row] = legal[random_below(rng, found)]
