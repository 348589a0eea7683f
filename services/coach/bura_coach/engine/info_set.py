"""An information set: what one seat knows, made ready for the kernel."""

from functools import cached_property
from typing import NamedTuple

import numpy as np

from bura_coach.engine.encoding import encode_move, history_of
from bura_coach.engine.kernel import state as s
from bura_coach.engine.kernel.beliefs import frames_of, sample_deals
from bura_coach.engine.kernel.jit import Doubles, Ints
from bura_coach.engine.kernel.playouts import evaluate_view
from bura_coach.engine.kernel.scratch import Scratch
from bura_coach.engine.model import Model
from bura_rules.errors import RulesError
from bura_rules.moves import STAKE_VERBS, Move
from bura_rules.variants import side_of
from bura_rules.view import View


class NothingToJudge(RulesError):
    pass


class Prior(NamedTuple):
    """The networks' estimates before any search."""

    policy: dict[int, float]
    """The chance that it makes each move. Empty when another seat is to play."""
    win_chance: float
    least_points: int

    @property
    def likeliest(self) -> int:
        return max(self.policy, key=lambda move: self.policy[move])


class InfoSet:
    def __init__(self, view: View, model: Model, rng: np.random.Generator) -> None:
        if view.seat is None or view.hand is None or not view.hand.to_act:
            raise NothingToJudge("No hand is in progress.")
        self.view, self.hand, self.seat, self.side = view, view.hand, view.seat, side_of(view.seat)
        self.weights = model[view.rules.variant.name]
        self.rng = rng
        self.scratch = Scratch.seeded(rng)
        self._history = history_of(view.rules, view.seat, view.hand)
        self._frames = frames_of(
            self._history.opening, self._history.plays, self.seat, self._history.cards
        )
        self.state: Ints = self._frames[-1]

    @cached_property
    def plays(self) -> dict[int, Move]:
        """The legal moves other than those about the stake, by their kernel numbers."""
        legal = [move for move in self.hand.legal_moves if move.verb not in STAKE_VERBS]
        return {encode_move(move, self.hand): move for move in legal}

    @cached_property
    def prior(self) -> Prior:
        found, chance, least = evaluate_view(self.weights, self.state, self.seat, self.scratch)
        moves, chances = self.scratch.moves[:found].tolist(), self.scratch.scores[:found].tolist()
        return Prior(dict(zip(moves, chances, strict=True)), chance, least)

    @property
    def is_solved(self) -> bool:
        """Two seats, open throws and an empty stock: nothing is hidden any more."""
        rules = self.view.rules
        return not self.state[s.STOCK_SIZE] and rules.variant.seats == 2 and not rules.hides_throws

    def sample_deals(self, deals: int, memory: int) -> tuple[Ints, Doubles]:
        plays = self._history.plays
        return sample_deals(
            self.weights, self._frames, plays, self.seat, deals, memory, self.scratch
        )

    def own_share(self, of_side_0: Doubles) -> Doubles:
        return 1 - of_side_0 if self.side else of_side_0
