"""OpenSpiel's ISMCTS as an arena player: bura arena strong benchmarks.coach.ismcts:play

Its states and random playouts run on the coach's compiled kernel, so that it spends its time on its
own search. Install OpenSpiel first: pip install --no-deps open_spiel absl-py attrs
"""

import time
from types import SimpleNamespace
from typing import Any

import numpy as np
import pyspiel
from open_spiel.python.algorithms.ismcts import ISMCTSBot

from bura_coach.engine.kernel import state as s
from bura_coach.engine.kernel.bits import random_below
from bura_coach.engine.kernel.jit import Ints, entry
from bura_coach.engine.knowledge.info_set import InfoSet
from bura_coach.engine.networks import model
from bura_rules.moves import Move
from bura_rules.view import View

SECONDS_A_DECISION = 0.03
"""No less than `strong` takes on average in any variant. The arena reports both players' times."""

_GAME_TYPE = SimpleNamespace(
    dynamics=pyspiel.GameType.Dynamics.SEQUENTIAL,
    information=pyspiel.GameType.Information.IMPERFECT_INFORMATION,
)
_GAME = SimpleNamespace(get_type=lambda: _GAME_TYPE)
_RNG = np.random.default_rng(1)
_KERNEL_RNG = _RNG.integers(2**63, size=1)
_MOVES = np.zeros(s.MOST_MOVES + 1, np.int64)
_simulations_a_second = [5000.0]


@entry
def _list_moves(state: Ints, moves: Ints) -> int:
    return s.legal_moves(state, moves)


@entry
def _play(state: Ints, move: int) -> None:
    s.play(state, move)


@entry
def _shuffle(state: Ints, rng: Ints) -> None:
    s.shuffle_stock(state, rng)


@entry
def _play_out_at_random(state: Ints, moves: Ints, rng: Ints) -> None:
    while state[s.RESULT] == s.PLAYING:
        s.play(state, moves[random_below(rng, s.legal_moves(state, moves))])


class State:
    """As much of an OpenSpiel state as the search uses."""

    def __init__(self, numbers: Ints) -> None:
        self.numbers = numbers

    def get_game(self) -> SimpleNamespace:
        return _GAME

    def current_player(self) -> int:
        return int(self.numbers[s.TURN])

    def is_terminal(self) -> bool:
        return bool(self.numbers[s.RESULT] != s.PLAYING)

    def is_chance_node(self) -> bool:
        return False

    def legal_actions(self) -> list[int]:
        return list(_MOVES[: _list_moves(self.numbers, _MOVES)].tolist())

    def apply_action(self, action: int) -> None:
        _play(self.numbers, action)

    def returns(self) -> list[float]:
        side_0 = float(self.numbers[s.RESULT] - 1)
        return [side_0, -side_0] * 2

    def information_state_string(self) -> tuple[bytes, int, int]:
        seat = self.current_player()
        own = self.numbers[s.HAND + seat], self.numbers[s.FACE_DOWN + seat % 2]
        return self.numbers[: s.HAND].tobytes(), *own


class RandomPlayouts:
    def evaluate(self, state: State) -> list[float]:
        ended = State(state.numbers.copy())
        _play_out_at_random(ended.numbers, _MOVES, _KERNEL_RNG)
        return ended.returns()

    def prior(self, state: State) -> list[tuple[int, float]]:
        actions = state.legal_actions()
        return [(action, 1 / len(actions)) for action in actions]


def play(view: View) -> Move:
    began, info_set = time.thread_time(), InfoSet(view, model.load(), _RNG)
    simulations = max(20, int(SECONDS_A_DECISION * _simulations_a_second[0]))
    deals = iter(info_set.sample_deals(simulations, memory=0)[0])

    def resample(state: State, player: int) -> State:
        deal = next(deals)
        _shuffle(deal, _KERNEL_RNG)
        return State(deal)

    bot: Any = ISMCTSBot(_GAME, RandomPlayouts(), uct_c=1.4, max_simulations=simulations)
    bot.set_resampler(resample)
    action = int(bot.step(State(info_set.state)))
    if len(info_set.plays) > 1:
        rate = simulations / (time.thread_time() - began)
        _simulations_a_second[0] = 0.5 * _simulations_a_second[0] + 0.5 * rate
    return info_set.plays[action]
