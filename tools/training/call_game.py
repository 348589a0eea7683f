"""The game of calls on a hand whose cards have been played out already."""

import math
from typing import NamedTuple

import numpy as np

from bura_coach.engine.kernel import calls as c
from bura_coach.engine.kernel import state as s
from bura_coach.engine.kernel.bits import random_below, random_fraction
from bura_coach.engine.kernel.jit import Doubles, Floats, Ints, entry, inner, tiny
from bura_coach.engine.kernel.network import Networks, sigmoid
from bura_coach.engine.kernel.scratch import Scratch
from bura_rules.stakes import TOP_STAKE
from tools.training.dealing import LONGEST_HAND
from tools.training.mixed_play import play_hand

# A side's way of calling is one of these, or the chance at which it raises by rule of thumb.
LEARNER, RIVAL = -1.0, -2.0


class Game(NamedTuple):
    """A hand that has been played out, and the players who call on it."""

    states: Ints
    chances: Doubles
    """By play and seat, from that seat's view. After the last play comes side 0's result."""
    length: Ints
    equities: Doubles
    """By side."""
    ways: Doubles
    """By side, and then the learner's temperature."""
    learner: Floats
    rival: Floats

    @classmethod
    def between(cls, learner: Floats, rival: Floats, temperature: float = c.TEMPERATURE) -> "Game":
        states, chances = (
            np.zeros((LONGEST_HAND, s.STATE_SIZE), np.int64),
            np.zeros((LONGEST_HAND, 4)),
        )
        equities, ways = np.zeros((2, 2, TOP_STAKE + 1)), np.full(3, temperature)
        return cls(states, chances, np.zeros(1, np.int64), equities, ways, learner, rival)


@tiny
def to_act(game: Game, step: int, calls: Ints, rng: Ints) -> int:
    if calls[c.UNANSWERED]:
        return s.seat_after(game.states[step], int(calls[c.CALLER]), 1 + 2 * random_below(rng, 2))
    return int(game.states[step, s.TURN])


@inner
def weigh(
    game: Game, step: int, seat: int, calls: Ints, scratch: Scratch
) -> tuple[float, float, float]:
    """As `weigh_calls`, but with the seat's chance in the light of the calls first."""
    net = game.rival if game.ways[seat & 1] == RIVAL else game.learner
    chance, equities = float(game.chances[step, seat]), game.equities[seat & 1]
    evidence, raising, folding = c.weigh_calls(
        net, game.states[step], seat, chance, calls, equities, scratch
    )
    return sigmoid(c.log_odds(chance) + evidence), raising, folding


@inner
def choose(game: Game, step: int, seat: int, calls: Ints, scratch: Scratch) -> int:
    roll, way, called = random_fraction(scratch.rng), game.ways[seat & 1], int(calls[c.CALLED])
    if calls[c.CALLER] != c.NOBODY and calls[c.CALLER] & 1 == seat & 1:
        return c.PLAY_ON
    chance, raising, folding = weigh(game, step, seat, calls, scratch)
    if way > 0:
        if raising > c.CLOSED and chance >= way:
            return c.RAISE
        return c.FOLD if folding > c.CLOSED and chance < 0.5 / called else c.PLAY_ON
    if c.is_free_raise(game.equities[seat & 1], called):
        return c.RAISE
    temperature = c.TEMPERATURE if way == RIVAL else game.ways[2]
    best = max(raising, folding, 0.0)
    plays_on = math.exp(max(-best / temperature, -50.0))
    raises = math.exp(max((raising - best) / temperature, -50.0))
    roll *= plays_on + raises + math.exp(max((folding - best) / temperature, -50.0))
    return c.PLAY_ON if roll < plays_on else c.RAISE if roll < plays_on + raises else c.FOLD


@tiny
def make(game: Game, step: int, seat: int, choice: int, calls: Ints) -> int:
    """Raises or plays on, and returns the step that comes next."""
    was_called = int(calls[c.UNANSWERED])
    calls[c.UNANSWERED] = choice == c.RAISE
    if choice == c.RAISE:
        calls[c.CALLED] += 1
        calls[c.CALLER], calls[c.COUNTERED] = seat, was_called
        calls[c.TRICKS_AT_CALL] = game.states[step, s.TRICKS]
    return step + int(choice == c.PLAY_ON and not was_called)


@inner
def payoff(game: Game, step: int, seat: int, choice: int, calls: Ints, scratch: Scratch) -> float:
    """Side 0's match equity, if `seat` chooses so and both sides then go their own ways."""
    equities = game.equities[0]
    while choice != c.FOLD:
        step = make(game, step, seat, choice, calls)
        if step == game.length[0]:
            result, stake = game.chances[step, 0], calls[c.CALLED]
            return float(equities[c.WON if result else c.LOST, 0 if result == 0.5 else stake])
        seat = to_act(game, step, calls, scratch.rng)
        choice = choose(game, step, seat, calls, scratch)
    return float(equities[c.WON if seat & 1 else c.LOST, calls[c.CALLED] - 1])


@tiny
def begin(game: Game, standing: Doubles, calls: Ints) -> None:
    for stake in range(standing.shape[1]):
        for outcome in range(2):
            game.equities[0, outcome, stake] = standing[outcome, stake]
            game.equities[1, outcome, stake] = 1 - standing[1 - outcome, stake]
    for field in range(c.CALLS_SIZE):
        calls[field] = 0
    calls[c.CALLED], calls[c.CALLER] = 1, c.NOBODY


@entry
def match_shares(
    nets: Networks,
    slope: float,
    levels: tuple[float, float],
    openings: Ints,
    standings: Doubles,
    matches: int,
    game: Game,
    scratch: Scratch,
) -> Doubles:
    """1 for each match that the game's side 0 wins. `standings` is by the two sides' scores."""
    won, calls = np.zeros(matches), np.zeros(c.CALLS_SIZE, np.int64)
    for number in range(matches):
        score, side = np.zeros(2, np.int64), number & 1  # The kernel's side 0 always leads.
        ways = game.ways[0], game.ways[1]
        while score.max() < len(standings):
            turned = (levels[1], levels[0]) if side else levels
            game.length[0] = play_hand(
                nets, slope, turned, openings, game.states, game.chances, scratch
            )
            game.ways[0], game.ways[1] = ways[side], ways[1 - side]
            begin(game, standings[score[side], score[1 - side]], calls)
            gain = payoff(game, 0, 0, choose(game, 0, 0, calls, scratch), calls, scratch)
            gain -= game.equities[0, c.WON, 0]
            if gain:
                winner = side if gain > 0 else 1 - side
                score[winner] += calls[c.CALLED] - calls[c.UNANSWERED]
                side = 1 - winner
        game.ways[0], game.ways[1] = ways
        won[number] = score[0] > score[1]
    return won
