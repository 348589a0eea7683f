"""Playing by the learned model. Each seat acts on its own view only."""

import math

from bura_coach.engine.kernel import network
from bura_coach.engine.kernel import state as s
from bura_coach.engine.kernel.endgame import is_endgame, solve
from bura_coach.engine.kernel.features import NO_MOVE, move_features, true_features, view_features
from bura_coach.engine.kernel.jit import Floats, Ints, inner
from bura_coach.engine.kernel.scratch import Scratch
from bura_coach.engine.kernel.state import at


@inner
def move_probabilities(model: Floats, state: Ints, scratch: Scratch) -> int:
    """Puts the moves worth making in `scratch.moves`, and their chances in `scratch.scores`."""
    moves, scores, net = scratch.moves, scratch.scores, model[network.POLICY]
    found = s.legal_moves(state, moves)
    if found == 1 or moves[0] >> s.VERB_SHIFT == s.BURA:
        scores[0] = 1
        return 1
    seat = at(state, s.TURN)
    cursor = view_features(scratch.features, state, seat)
    network.begin(net, scratch.features, cursor[0], scratch.layers)
    best, total = -1e30, 0.0
    for index in range(found):
        end = move_features(scratch.features, cursor, state, seat, int(moves[index]))
        scores[index] = network.finish(net, scratch.features, cursor[0], end, scratch.layers)
        best = max(best, float(scores[index]))
    for index in range(found):
        scores[index] = math.exp(max(scores[index] - best, -40.0))
        total += scores[index]
    for index in range(found):
        scores[index] /= total
    return found


@inner
def likeliest_move(model: Floats, state: Ints, scratch: Scratch) -> int:
    best = 0
    for index in range(move_probabilities(model, state, scratch)):
        if scratch.scores[index] > scratch.scores[best]:
            best = index
    return int(scratch.moves[best])


@inner
def view_value(model: Floats, state: Ints, seat: int, scratch: Scratch) -> float:
    """The seat's chance to win, from its own view, with no search."""
    cursor = view_features(scratch.features, state, seat)
    end = move_features(scratch.features, cursor, state, seat, NO_MOVE)
    network.begin(model[network.VIEW_VALUE], scratch.features, end, scratch.layers)
    return network.sigmoid(
        network.finish(model[network.VIEW_VALUE], scratch.features, end, end, scratch.layers)
    )


@inner
def value(model: Floats, state: Ints, scratch: Scratch) -> tuple[float, float]:
    """Side 0's chance, and that of a draw, if seats that see only their own views play on."""
    result = at(state, s.RESULT)
    if result == s.PLAYING and is_endgame(state):
        result = solve(state, scratch)
    if result != s.PLAYING:
        return result / 2, 1.0 if result == s.DRAWN else 0.0
    net, end = model[network.VALUE], true_features(scratch.features, state)
    network.begin(net, scratch.features, end, scratch.layers)
    chance = network.sigmoid(network.finish(net, scratch.features, end, end, scratch.layers))
    draw = network.sigmoid(network.draw_output(net, scratch.layers))
    return 1 - chance if at(state, s.TURN) & 1 else chance, draw


@inner
def playout(model: Floats, state: Ints, last_trick: int, scratch: Scratch) -> tuple[float, float]:
    """Plays until `last_trick` tricks are finished, and then takes the value."""
    while at(state, s.RESULT) == s.PLAYING and at(state, s.TRICKS) < last_trick:
        if is_endgame(state):
            break
        s.play(state, likeliest_move(model, state, scratch))
    return value(model, state, scratch)
