"""Games of calls on top of self-played hands, as examples for the network of the calls.

The cards are played out whatever is called, so a fold selects nothing. At a decision each choice is
played on to the end with the same randomness, and paid in match equity.
"""

import math

import numpy as np

from bura_coach.engine.kernel import calls as c
from bura_coach.engine.kernel import state as s
from bura_coach.engine.kernel.bits import random_below, random_fraction
from bura_coach.engine.kernel.jit import Doubles, Ints, entry, inner
from bura_coach.engine.kernel.network import Networks
from bura_coach.engine.kernel.scratch import Scratch
from tools.training.call_game import (
    LEARNER,
    RIVAL,
    Game,
    begin,
    choose,
    make,
    payoff,
    to_act,
    weigh,
)
from tools.training.examples import Examples, add_example
from tools.training.mixed_play import play_hand, random_levels

GAMES_A_HAND = 3

# Targets. Those of a choice that was not open are NaN.
RESULT, RAISING, ACCEPTING, LOG_ODDS = range(4)

_BY_RULE_OF_THUMB = 0.25
_PLAYED_OUT_SHARE = 0.5
_LARGEST_GAIN = 4.0


@inner
def _add_view(
    game: Game, step: int, seat: int, calls: Ints, examples: Examples, scratch: Scratch
) -> int:
    chance, result = float(game.chances[step, seat]), game.chances[game.length[0], 0]
    count = c.call_features(
        scratch.features, game.states[step], seat, chance, calls, game.equities[seat & 1]
    )
    row = add_example(examples, scratch.features, 0, count)
    examples.targets[row, RESULT] = 1 - result if seat & 1 else result
    examples.targets[row, RAISING] = examples.targets[row, ACCEPTING] = math.nan
    examples.targets[row, LOG_ODDS] = c.log_odds(chance)
    return row


@inner
def _add_decision(
    game: Game, step: int, seat: int, calls: Ints, examples: Examples, scratch: Scratch
) -> None:
    """`calls` has two rows, of which the second is for trying choices."""
    row = _add_view(game, step, seat, calls[0], examples, scratch)
    is_tried = calls[0, c.UNANSWERED] or random_fraction(scratch.rng) < _PLAYED_OUT_SHARE
    if game.ways[seat & 1] != LEARNER or not is_tried:
        return
    chance, raising, folding = weigh(game, step, seat, calls[0], scratch)
    equities, called, randomness = game.equities[seat & 1], int(calls[0, c.CALLED]), scratch.rng[0]
    playing_on = 0.0
    for choice in range(3 if max(raising, folding) > c.CLOSED else 0):
        if choice == c.PLAY_ON or (raising if choice == c.RAISE else folding) > c.CLOSED:
            scratch.rng[0] = randomness
            for field in range(c.CALLS_SIZE):
                calls[1, field] = calls[0, field]
            paid = payoff(game, step, seat, choice, calls[1], scratch)
            paid = (-paid if seat & 1 else paid) / c.swing(equities, called)
            gain = min(max(paid - playing_on, -_LARGEST_GAIN), _LARGEST_GAIN)
            if choice == c.PLAY_ON:
                playing_on = paid
            elif choice == c.RAISE:
                examples.targets[row, RAISING] = gain
            else:
                examples.targets[row, ACCEPTING] = c.take_point(equities, called) - chance - gain


@entry
def play_games(
    nets: Networks,
    slope: float,
    temperatures: Doubles,
    openings: Ints,
    standings: Doubles,
    hands: int,
    game: Game,
    examples: Examples,
    scratch: Scratch,
) -> None:
    """If the game's `rival` is a network and not empty, it calls for one side. Otherwise the
    learner meets itself, and now and then a rule of thumb, as it will among people."""
    calls, rng = np.zeros((2, c.CALLS_SIZE), np.int64), scratch.rng
    for number in range(hands * GAMES_A_HAND):
        if number % GAMES_A_HAND == 0:
            game.length[0] = play_hand(
                nets,
                slope,
                random_levels(temperatures, rng),
                openings,
                game.states,
                game.chances,
                scratch,
            )
        begin(game, standings[random_below(rng, len(standings))], calls[0])
        for side in range(2):
            game.ways[side] = RIVAL if len(game.rival) and side == number & 1 else LEARNER
            if not len(game.rival) and random_fraction(rng) < _BY_RULE_OF_THUMB:
                game.ways[side] = 0.6 + 0.25 * random_fraction(rng)
        step = 0
        while step < game.length[0] and examples.size[0] + 2 <= len(examples.targets):
            seat = to_act(game, step, calls[0], rng)
            _add_decision(game, step, seat, calls, examples, scratch)
            if calls[0, c.UNANSWERED] or random_fraction(rng) < 0.3:
                other = s.seat_after(game.states[0], seat, 1 + random_below(rng, 3))
                _add_view(game, step, other, calls[0], examples, scratch)
            choice = choose(game, step, seat, calls[0], scratch)
            if choice == c.FOLD:
                break
            step = make(game, step, seat, choice, calls[0])
