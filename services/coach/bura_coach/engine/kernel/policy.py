"""Playing by the networks. Each seat acts on its own view only."""

import math

from bura_coach.engine.kernel import network
from bura_coach.engine.kernel import state as s
from bura_coach.engine.kernel.endgame import is_endgame, solve
from bura_coach.engine.kernel.features.critic import critic_features
from bura_coach.engine.kernel.features.view import NO_MOVE, move_features, view_features
from bura_coach.engine.kernel.jit import Floats, Ints, inner, tiny
from bura_coach.engine.kernel.network import Networks, output, sigmoid
from bura_coach.engine.kernel.scratch import Scratch
from bura_coach.engine.kernel.state import at


@inner
def move_probabilities(net: Floats, state: Ints, scratch: Scratch) -> int:
    """Fills the scratch with the moves worth making, their probabilities and their advantages."""
    moves, scores, layers = scratch.moves, scratch.probabilities, scratch.layers
    found = s.legal_moves(state, moves)
    if found == 1 or moves[0] >> s.VERB_SHIFT == s.BURA:
        scores[0], scratch.advantages[0] = 1, 0
        return 1
    seat = at(state, s.TURN)
    shared = view_features(scratch.features, state, seat)[0]
    network.begin(net, scratch.features, shared, layers)
    best, total = -1e30, 0.0
    for index in range(found):
        end = move_features(scratch.features, shared, state, seat, int(moves[index]))[0]
        network.finish(net, scratch.features, shared, end, layers)
        scores[index] = output(net, network.POLICY, layers)
        scratch.advantages[index] = output(net, network.ADVANTAGE, layers)
        best = max(best, float(scores[index]))
    for index in range(found):
        scores[index] = math.exp(max(scores[index] - best, -40.0))
        total += scores[index]
    for index in range(found):
        scores[index] /= total
    return found


@inner
def likeliest_move(net: Floats, state: Ints, scratch: Scratch) -> int:
    best = 0
    for index in range(move_probabilities(net, state, scratch)):
        if scratch.probabilities[index] > scratch.probabilities[best]:
            best = index
    return int(scratch.moves[best])


@tiny
def _win_and_draw(net: Floats, count: int, scratch: Scratch) -> tuple[float, float]:
    network.evaluate(net, scratch.features, count, scratch.layers)
    win, draw = output(net, network.WIN, scratch.layers), output(net, network.DRAW, scratch.layers)
    return sigmoid(win), sigmoid(draw)


@inner
def own_view_features(features: Ints, state: Ints, seat: int) -> int:
    return move_features(features, view_features(features, state, seat)[0], state, seat, NO_MOVE)[0]


@inner
def view_value(net: Floats, state: Ints, seat: int, scratch: Scratch) -> tuple[float, float]:
    """The seat's chance to win, and that of a draw, from its own view."""
    return _win_and_draw(net, own_view_features(scratch.features, state, seat), scratch)


@inner
def critic_value(net: Floats, state: Ints, scratch: Scratch) -> tuple[float, float]:
    """Side 0's chance, and that of a draw, if seats that see only their own views play on."""
    result = at(state, s.RESULT)
    if result == s.PLAYING and is_endgame(state):
        result = solve(state, scratch)
    if result != s.PLAYING:
        return result / 2, 1.0 if result == s.DRAWN else 0.0
    turn = at(state, s.TURN)
    if s.is_bura(state, at(state, s.HAND + turn)):
        return 1.0 - (turn & 1), 0.0
    chance, draw = _win_and_draw(net, critic_features(scratch.features, state)[0], scratch)
    return 1 - chance if turn & 1 else chance, draw


@inner
def playout(nets: Networks, state: Ints, last_trick: int, scratch: Scratch) -> tuple[float, float]:
    """Plays until `last_trick` tricks are finished, and then asks the critic."""
    while at(state, s.RESULT) == s.PLAYING and at(state, s.TRICKS) < last_trick:
        if is_endgame(state):
            break
        s.play(state, likeliest_move(nets.moves, state, scratch))
    return critic_value(nets.critic, state, scratch)
