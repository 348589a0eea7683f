"""Steps a second of CPU time, of the learning environments and their peers, on one core.

A step is one seat's decision: its observation, its legal actions, a random one of them, and the
move. Dealing takes time, and is not a step. Install the peers first:
pip install --no-deps open_spiel absl-py attrs rlcard termcolor
"""

import random
import statistics
import time
from collections.abc import Callable, Iterator
from importlib.util import find_spec
from typing import Any

from bura_coach.env import BatchEnv, pettingzoo_env
from bura_rules.deal import Deal
from bura_rules.match import Match
from bura_rules.variants import VARIANTS, Rules
from bura_rules.view import Viewer

Steps = Iterator[int]
"""Plays on for ever, and now and then yields how many more steps it has made."""

GAMES = 4096
ROUNDS = 9
SECONDS_A_ROUND = 0.2


def _batch(variant: str) -> Steps:
    env = BatchEnv(GAMES, variant, raises=False)  # Random calls would end most hands at once.
    env.reset(seed=1)
    while True:
        env.step(env.random_actions())
        yield GAMES


def _pettingzoo(variant: str) -> Steps:
    env, rng = pettingzoo_env(variant, raises=False), random.Random(1)
    while True:
        env.reset(seed=rng.getrandbits(32))
        for _ in env.agent_iter():
            seen, _, is_over, _, _ = env.last()
            assert seen is not None
            env.step(None if is_over else rng.choice(seen["action_mask"].nonzero()[0]))
            yield not is_over


def _rules(variant: str) -> Steps:
    """With a view as the observation."""
    rules, rng = Rules(VARIANTS[variant], raises=False), random.Random(1)
    deck, viewers = sorted(rules.deck), [Viewer(seat) for seat in range(rules.variant.seats)]
    while True:
        match = Match(rules).deal(Deal.from_deck(rules.variant, 0, rng.sample(deck, len(deck))))
        while match.to_act:
            hand = viewers[match.to_act[0]].view_of(match).hand
            assert hand is not None
            match = match.play(rng.choice(hand.legal_moves))
            yield 1


def _skat(in_place: bool) -> Steps:
    """`observation_tensor` makes a list. An observer that refills one array is the fastest way."""
    import pyspiel
    from open_spiel.python.observation import make_observation

    game, rng = pyspiel.load_game("skat"), random.Random(1)
    observer = make_observation(game)
    while True:
        state, steps = game.new_initial_state(), 0
        while state.is_chance_node():
            state.apply_action(rng.choice(state.legal_actions()))
        while not state.is_terminal():
            if in_place:
                observer.set_from(state, state.current_player())
            else:
                state.observation_tensor()
            state.legal_actions_mask()
            state.apply_action(rng.choice(state.legal_actions()))
            steps += 1
        yield steps


def _uno() -> Steps:
    import rlcard

    env, rng = rlcard.make("uno", {"seed": 1}), random.Random(1)
    while True:
        state, _ = env.reset()
        while not env.is_over():
            state, _ = env.step(rng.choice(list(state["legal_actions"])))
            yield 1


def _rate(steps: Steps) -> float:
    made, began = 0, time.process_time()
    while (seconds := time.process_time() - began) < SECONDS_A_ROUND:
        goal = made + 100  # Reading the clock is not free.
        while made < goal:
            made += next(steps)
    return made / seconds


async def environment() -> dict[str, Any]:
    """Medians of rounds in which all take turns, so that they share the machine's drift."""
    if not find_spec("pyspiel"):
        return {"skipped": f"OpenSpiel is missing. {__name__} says how to install it."}
    ours: dict[str, Callable[[str], Steps]] = {
        "batch": _batch,
        "pettingzoo": _pettingzoo,
        "rules": _rules,
    }
    players = {f"{name} {each}": play(each) for name, play in ours.items() for each in VARIANTS}
    peers = {"skat": _skat(in_place=False), "skat in place": _skat(in_place=True)}
    players |= peers | ({"uno": _uno()} if find_spec("rlcard") else {})
    for steps in players.values():
        next(steps)  # Imports, and compiles.
    rounds = [{name: _rate(steps) for name, steps in players.items()} for _ in range(ROUNDS)]
    rates = {name: round(statistics.median(each[name] for each in rounds)) for name in players}
    slowest = min(rates[f"batch {variant}"] for variant in VARIANTS)
    return rates | {f"slowest batch / {name}": round(slowest / rates[name], 1) for name in peers}
