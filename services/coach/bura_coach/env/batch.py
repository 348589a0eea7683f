"""Many games stepped at once on the compiled kernel."""

from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from bura_coach.engine.kernel.jit import Floats, Ints
from bura_coach.env import layout, stepping
from bura_coach.env.games import GAME_SIZE, RNG, Terms
from bura_coach.env.observing import Masks, Observations
from bura_coach.env.stepping import Tables
from bura_coach.env.terms import HouseChoices, rules_of

MOST_GAMES = 1_000_000
"""A game takes about 2 kB."""


class Batch(NamedTuple):
    """One row for each game. The arrays are the caller's to keep or change."""

    observations: Observations
    masks: Masks
    seats: Ints
    """Who is to act. The observation and the mask are that seat's."""
    rewards: Floats
    """By seat, for an episode that the step ended, and otherwise zeros."""
    dones: NDArray[np.bool_]
    """Whether the step ended an episode. If so, the observation is the first of the next."""


class BatchEnv:
    """An episode is a hand, or else a whole match. Give each thread a `BatchEnv` of its own."""

    def __init__(
        self,
        games: int,
        variant: str = "three-card",
        house: HouseChoices = None,
        *,
        raises: bool = True,
        whole_match: bool = False,
        target: int = 11,
        sukhoi: bool = False,
    ) -> None:
        if not (isinstance(games, int | np.integer) and 1 <= games <= MOST_GAMES):
            raise ValueError(f"A batch holds from 1 to {MOST_GAMES:,} games, not {games!r}.")
        self.rules = rules_of(variant, house, raises, target, sukhoi)
        self._size = int(games)
        self._terms = Terms.of(self.rules, whole_match)
        self._rng = np.random.default_rng()
        self._tables: Tables | None = None

    def __len__(self) -> int:
        return self._size

    def reset(self, seed: int | None = None) -> Batch:
        """Starts every game afresh. The same seed and actions give the same games."""
        if seed is not None:
            self._rng = np.random.default_rng(seed)
        games = np.zeros((len(self), GAME_SIZE), np.int64)
        games[:, RNG] = self._rng.integers(2**63, size=len(self))
        tables = Tables.of(games, self._terms)
        stepping.start(tables)
        self._tables = tables
        return self._batch(*self._no_results())

    def step(self, actions: ArrayLike) -> Batch:
        """Takes one action in each game. If any is illegal, it raises and no game moves."""
        tables, given = self._started(), np.asarray(actions)
        if given.shape != (len(self),):
            raise ValueError(f"Give {len(self)} actions in a row, not the shape {given.shape}.")
        if not np.issubdtype(given.dtype, np.integer):
            raise TypeError(f"Actions are whole numbers, not {given.dtype}.")
        rewards, dones = self._no_results()
        row = stepping.step(tables, given.astype(np.int64), rewards, dones)
        if row != stepping.ALL_LEGAL:
            raise ValueError(f"Game {row}: {layout.refusal(int(given[row]), tables.masks[row])}")
        return self._batch(rewards, dones)

    def random_actions(self) -> Ints:
        """For each game, one of its legal actions, all equally likely."""
        actions, rng = np.zeros(len(self), np.int64), self._rng.integers(2**63, size=1)
        stepping.choose_at_random(self._started().masks, rng, actions)
        return actions

    def _started(self) -> Tables:
        if self._tables is None:
            raise RuntimeError("Call reset() first, to deal the cards.")
        return self._tables

    def _no_results(self) -> tuple[Floats, NDArray[np.bool_]]:
        seats = self.rules.variant.seats
        return np.zeros((len(self), seats), np.float32), np.zeros(len(self), np.bool_)

    def _batch(self, rewards: Floats, dones: NDArray[np.bool_]) -> Batch:
        tables, seats = self._started(), np.zeros(len(self), np.int64)
        observations = np.zeros((len(self), layout.OBSERVATION_SIZE), np.int8)
        stepping.observe(tables, observations, seats)
        return Batch(observations, tables.masks.copy(), seats, rewards, dones)
