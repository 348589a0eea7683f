"""With two seats, open throws and no stock, both know every card: that is solved exactly."""

from bura_coach.engine.kernel import state as s
from bura_coach.engine.kernel.bits import TRUMPS, points
from bura_coach.engine.kernel.jit import Ints, count, inner, tiny
from bura_coach.engine.kernel.scratch import Scratch
from bura_coach.engine.kernel.state import at

# After a level's moves come these: how many are left to try, and the bounds on the result.
_LEFT, _FLOOR, _CEILING = s.MOST_MOVES + 1, s.MOST_MOVES + 2, s.MOST_MOVES + 3


@tiny
def is_endgame(state: Ints) -> bool:
    is_open = at(state, s.SEATS) == 2 and not s.has(state, s.HIDDEN_THROWS)
    return is_open and not at(state, s.STOCK_SIZE)


@tiny
def _settled(state: Ints) -> int:
    """The result, if no play can change it."""
    if at(state, s.RESULT) != s.PLAYING:
        return at(state, s.RESULT)
    turn = at(state, s.TURN)
    if s.is_bura(state, at(state, s.HAND + turn)):
        return s.SIDE_1_WON if turn else s.SIDE_0_WON
    if s.is_bura(state, at(state, s.HAND + 1 - turn)):
        return s.PLAYING
    if at(state, s.SHOWN_POINTS) > 60:
        return s.SIDE_0_WON
    return s.SIDE_1_WON if at(state, s.SHOWN_POINTS + 1) > 60 else s.PLAYING


@tiny
def _ordering_score(move: int) -> int:
    cards = move & s.CARDS_MASK
    if move >> s.VERB_SHIFT == s.THROW:
        return -100 - points(cards) - 8 * count(cards & TRUMPS)
    return 8 * count(cards) + points(cards) - 10 * count(cards & TRUMPS)


@inner
def _ordered_moves(state: Ints, moves: Ints) -> int:
    """The legal moves, the most promising last, so that a cut-off is likely to come early."""
    found = s.legal_moves(state, moves)
    for index in range(1, found):
        move, place = int(moves[index]), index
        while place and _ordering_score(int(moves[place - 1])) > _ordering_score(move):
            moves[place] = moves[place - 1]
            place -= 1
        moves[place] = move
    return found


@inner
def solve(state: Ints, scratch: Scratch) -> int:
    """The result under best play, by alpha-beta on a stack: Numba cannot cache recursion."""
    states, levels = scratch.stack, scratch.stack_moves
    s.copy_state(state, states[0])
    depth, floor, ceiling = 0, s.SIDE_1_WON, s.SIDE_0_WON
    while True:
        result = _settled(states[depth])
        if result == s.PLAYING:
            levels[depth, _LEFT] = _ordered_moves(states[depth], levels[depth])
            scratch.solver_steps[0] += 1
            levels[depth, _FLOOR], levels[depth, _CEILING] = floor, ceiling
        while result != s.PLAYING:
            if depth == 0:
                return result
            depth -= 1
            bound = _CEILING if states[depth, s.TURN] else _FLOOR
            best = int(levels[depth, bound])
            best = min(best, result) if bound == _CEILING else max(best, result)
            levels[depth, bound] = best
            is_open = levels[depth, _LEFT] and levels[depth, _FLOOR] < levels[depth, _CEILING]
            result = s.PLAYING if is_open else best
        levels[depth, _LEFT] -= 1
        floor, ceiling = int(levels[depth, _FLOOR]), int(levels[depth, _CEILING])
        for field in range(s.STOCK):
            states[depth + 1, field] = states[depth, field]
        s.play(states[depth + 1], int(levels[depth, levels[depth, _LEFT]]))
        depth += 1
